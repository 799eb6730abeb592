"""A camera referee for real card play."""
