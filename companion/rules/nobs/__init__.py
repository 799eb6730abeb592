"""The rules of Nobs."""
