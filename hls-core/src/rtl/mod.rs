//! State machine, datapath and RAMs for a scheduled function.
