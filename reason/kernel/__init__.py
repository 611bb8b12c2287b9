"""The trusted part: it alone decides states, receipts and the verdict. It is pure; data is handed to it."""
