//! Untrusted analyses; whatever they find is checked before it is relied on.
