//! Untrusted transformations, each with a witness for the checker.
