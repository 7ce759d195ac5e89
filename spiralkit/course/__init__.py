"""The course around the lessons: the command, the learner's folder, progress and reports."""
