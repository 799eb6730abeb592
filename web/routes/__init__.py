"""Each module here has a `blueprint`, which the app factory registers."""
