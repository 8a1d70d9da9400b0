//! One case for each fault that hardware compilers have shipped, and for Rust's subtle corners.

#![allow(clippy::all)]

#[rustfmt::skip]
#[path = "../cases/semantics/argument_used_late.rs"]
pub mod argument_used_late;
#[rustfmt::skip]
#[path = "../cases/semantics/arithmetic_shift_in_unsigned_context.rs"]
pub mod arithmetic_shift_in_unsigned_context;
#[rustfmt::skip]
#[path = "../cases/semantics/array_copy_versus_reference.rs"]
pub mod array_copy_versus_reference;
#[rustfmt::skip]
#[path = "../cases/semantics/cast_chains.rs"]
pub mod cast_chains;
#[rustfmt::skip]
#[path = "../cases/semantics/cfg_selected_items.rs"]
pub mod cfg_selected_items;
#[rustfmt::skip]
#[path = "../cases/semantics/char_values.rs"]
pub mod char_values;
#[rustfmt::skip]
#[path = "../cases/semantics/closure_captures.rs"]
pub mod closure_captures;
#[rustfmt::skip]
#[path = "../cases/semantics/const_shadowed_in_block.rs"]
pub mod const_shadowed_in_block;
#[rustfmt::skip]
#[path = "../cases/semantics/division_by_minus_one.rs"]
pub mod division_by_minus_one;
#[rustfmt::skip]
#[path = "../cases/semantics/euclidean_division.rs"]
pub mod euclidean_division;
#[rustfmt::skip]
#[path = "../cases/semantics/evaluation_order.rs"]
pub mod evaluation_order;
#[rustfmt::skip]
#[path = "../cases/semantics/explicit_enum_discriminants.rs"]
pub mod explicit_enum_discriminants;
#[rustfmt::skip]
#[path = "../cases/semantics/expression_grouping.rs"]
pub mod expression_grouping;
#[rustfmt::skip]
#[path = "../cases/semantics/first_panic_in_loop.rs"]
pub mod first_panic_in_loop;
#[rustfmt::skip]
#[path = "../cases/semantics/glob_import_shadowing.rs"]
pub mod glob_import_shadowing;
#[rustfmt::skip]
#[path = "../cases/semantics/guarded_signed_division.rs"]
pub mod guarded_signed_division;
#[rustfmt::skip]
#[path = "../cases/semantics/illegal_operation_in_untaken_branch.rs"]
pub mod illegal_operation_in_untaken_branch;
#[rustfmt::skip]
#[path = "../cases/semantics/inclusive_range_to_max.rs"]
pub mod inclusive_range_to_max;
#[rustfmt::skip]
#[path = "../cases/semantics/integers_of_128_bits.rs"]
pub mod integers_of_128_bits;
#[rustfmt::skip]
#[path = "../cases/semantics/literal_type_inference.rs"]
pub mod literal_type_inference;
#[rustfmt::skip]
#[path = "../cases/semantics/mixed_extension_comparison.rs"]
pub mod mixed_extension_comparison;
#[rustfmt::skip]
#[path = "../cases/semantics/negation_versus_complement.rs"]
pub mod negation_versus_complement;
#[rustfmt::skip]
#[path = "../cases/semantics/out_of_range_index.rs"]
pub mod out_of_range_index;
#[rustfmt::skip]
#[path = "../cases/semantics/range_from_branch_condition.rs"]
pub mod range_from_branch_condition;
#[rustfmt::skip]
#[path = "../cases/semantics/read_after_write_across_trips.rs"]
pub mod read_after_write_across_trips;
#[rustfmt::skip]
#[path = "../cases/semantics/repeated_shifts_from_array.rs"]
pub mod repeated_shifts_from_array;
#[rustfmt::skip]
#[path = "../cases/semantics/shared_divider_keeps_state.rs"]
pub mod shared_divider_keeps_state;
#[rustfmt::skip]
#[path = "../cases/semantics/signed_constant_table.rs"]
pub mod signed_constant_table;
#[rustfmt::skip]
#[path = "../cases/semantics/store_then_endless_loop.rs"]
pub mod store_then_endless_loop;
#[rustfmt::skip]
#[path = "../cases/semantics/two_conditional_updates.rs"]
pub mod two_conditional_updates;
#[rustfmt::skip]
#[path = "../cases/semantics/verilog_keywords_as_names.rs"]
pub mod verilog_keywords_as_names;
#[rustfmt::skip]
#[path = "../cases/semantics/zero_and_one_trip_loops.rs"]
pub mod zero_and_one_trip_loops;
#[rustfmt::skip]
#[path = "../cases/semantics/zero_width_values.rs"]
pub mod zero_width_values;
