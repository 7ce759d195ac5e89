"""`python -m spiralkit`, for when the `spiralkit` command is not on the PATH."""

from spiralkit.course.command import main

raise SystemExit(main())
