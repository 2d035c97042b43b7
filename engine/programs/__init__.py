"""Step-by-step programs: grammar, tool loop, tools and task library."""
