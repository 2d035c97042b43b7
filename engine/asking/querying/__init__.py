"""What the way `query` needs besides: writing a query, saved examples, and a result as an answer."""
