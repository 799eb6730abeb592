"""HTTP and the page. No rules."""
