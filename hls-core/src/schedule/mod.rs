//! List and modulo scheduling, and binding.
