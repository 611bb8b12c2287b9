"""The operations of `reason serve`, for callers who are not the owner."""
