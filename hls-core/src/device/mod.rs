//! Delay and area of operators.
