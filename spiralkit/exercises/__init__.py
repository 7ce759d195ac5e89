"""The exercises, quiz questions and goals, one module a lesson, and the checker that marks them."""
