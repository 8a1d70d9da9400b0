//! Names, macros and inference, held against rustc: each case is compiled by both.

mod hidden_impls;
mod loading;
mod mutants;
mod refusals;

use hls_core::front::{self, Failure, Files, Program, Request};
use hls_core::ir::{self, Ending};

const INPUTS: [(u32, u32); 6] = [(0, 0), (1, 2), (7, 3), (200, 31), (38, 255), (1001, 1001)];

fn request(name: &str) -> Request {
    Request {
        root: "src/lib.rs".into(),
        name: name.into(),
        ..Request::default()
    }
}

fn lower(files: &(dyn Files + Sync), request: &Request) -> Result<Program, Failure> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        thread
            .spawn_scoped(scope, || front::lower(files, request))
            .unwrap()
            .join()
            .unwrap()
    })
}

/// Each error as `file:line: cause`.
fn messages(failure: &Failure) -> Vec<String> {
    let errors = failure.diagnostics.iter();
    errors
        .map(|error| format!("{}: {}", failure.sources.place(error.pos), error.message))
        .collect()
}

fn run(program: &Program, arguments: &[u128]) -> Ending {
    ir::interpret(&program.function, arguments, &mut [], 1 << 20, |_, _| {})
}

fn agree(source: &str, name: &str, function: fn(u32, u32) -> u64) {
    let program = lower(&[("src/lib.rs", source)], &request(name));
    let program = program.unwrap_or_else(|failure| panic!("{:#?}", messages(&failure)));
    for (a, b) in INPUTS {
        let want = Ending::Return(vec![function(a, b).into()]);
        assert_eq!(
            run(&program, &[a.into(), b.into()]),
            want,
            "for {a} and {b}"
        );
    }
}

/// A test for each function of each file in `cases`.
macro_rules! cases {
    ($($file:ident: $($name:ident)*;)*) => {
        // The cases are odd on purpose.
        #[allow(warnings, clippy::all)]
        mod cases {
            $(pub mod $file;)*
        }

        /// The source and name of each case.
        const CASES: &[(&str, &str)] = &[$($(($file::SOURCE, stringify!($name)),)*)*];

        $(mod $file {
            pub const SOURCE: &str = include_str!(concat!("cases/", stringify!($file), ".rs"));

            $(#[test]
            fn $name() {
                crate::agree(SOURCE, stringify!($name), crate::cases::$file::$name);
            })*
        })*
    };
}

cases! {
    inference: literal_defaults types_from_later_uses open_literal_methods operators_on_references
        float_literals slices_and_reborrows function_values diverging question_marks array_lengths
        comparisons_infer long_chains the_bits_of_a_nan a_parameter_is_copy_only_by_a_bound
        wide_ranges_have_no_len a_trait_adds_what_one_signedness_lacks
        bounds_on_operators_choose_a_method a_wrapping_number_is_shifted_by_a_usize
        compared_iterators_have_one_item_type an_or_with_a_non_zero_is_non_zero;
    closures: closures_move_what_they_use_up a_call_of_fn_once_copies a_closure_clones_its_captures
        patterns_capture_single_fields a_where_clause_makes_a_capture_copy copy_under_another_name
        copy_from_within_a_const references_are_followed_when_a_closure_is_made
        patterns_follow_references_when_a_closure_is_made;
    impls: an_impl_in_a_later_function an_impl_in_a_later_block impls_in_every_kind_of_body
        an_impl_that_cfg_removes blocks_from_one_macro_stay_apart a_later_impl_makes_a_capture_copy
        blocks_that_read_alike_stay_apart;
    macros: casts_reach_through_macros concatenated_literals fragments_are_passed_on_whole
        fragments_keep_their_shape a_repetition_leaves_what_follows_it
        an_impl_from_a_macro_in_another_function tokens_are_matched_whole fragments_keep_their_kind
        a_module_lends_its_macros a_call_that_ends_a_block_is_an_expression;
    places: assigning_a_reference_starts_on_the_left an_index_may_change_the_reference
        cells_in_temporaries sorted_references_keep_their_places literals_outlive_their_statement
        constants_outlive_their_statement a_temporary_that_is_known_in_the_first_trip
        two_views_lead_to_elements_of_one_array;
    overrides: a_reborrow_takes_the_mutable_form a_call_of_fn_mut_takes_the_mutable_form
        containers_pass_clone_from_on containers_pass_relations_on
        ties_of_an_order_that_is_never_equal adaptors_call_an_iterators_own_methods
        adaptors_call_an_iterators_own_len a_derived_eq_compares_scalars_first
        a_derived_clone_sees_no_later_copy;
    names: imports shadowing expression_macros hygiene item_macros configured
        items_hide_generic_parameters a_glob_passes_on_only_what_is_visible
        a_glob_of_core_brings_no_helpers self_imports_no_function a_name_hides_a_trait_of_a_glob
        a_private_constructor_is_not_imported configured_parameters;
    patterns: binding_modes slices_and_ranges chains destructuring_assignment disjoint_captures
        nested_closures open_ranges_in_slices alternatives_side_by_side;
    traits: bounds_hide_inherent_members where_clauses opaque_results const_generics operator_impls
        deref_impls derives own_iterators method_order associated_items copy_and_sized_choose_impls
        hash_as_a_bound discriminants_of_128_bits items_that_are_gone_are_not_cloned
        a_discriminant_names_others;
}

#[test]
fn len_panics_without_an_exact_size_hint() {
    let source = "struct Endless;
        impl Iterator for Endless { type Item = (); fn next(&mut self) -> Option<()> { Some(()) } }
        impl ExactSizeIterator for Endless {}
        fn top() -> usize { Endless.len() }";
    let program = lower(&[("src/lib.rs", source)], &request("top")).unwrap();
    assert_eq!(run(&program, &[]), Ending::Panic(1));
}

/// Not among the cases, since Rust 1.89 has no `if let` guards.
#[test]
fn a_temporary_that_is_known_in_one_alternative() {
    let source = "fn top(a: u32, b: u32) -> u64 {
            match (1, a) {
                (_, x) | (x, _) if let 0..8 = x + 1 && let sum = x + b => sum.into(),
                _ => 0,
            }
        }";
    agree(source, "top", |a, b| (if a < 7 { a } else { 1 } + b).into());
}

#[test]
fn a_nested_top_function_sees_the_impls_around_it() {
    let source = "trait Kind { fn kind(&self) -> u64 { 1 } }
        struct Outer;
        fn around() {
            struct Inner;
            impl Kind for Inner {}
            impl Kind for Outer {}
            fn top() -> u64 { Inner.kind() * 10 + Outer.kind() }
            { impl Inner { fn kind(&self) -> u64 { 2 } } }
        }";
    let request = Request {
        place: Some(("src/lib.rs".into(), 7)),
        ..request("top")
    };
    let program = lower(&[("src/lib.rs", source)], &request).unwrap();
    assert_eq!(run(&program, &[]), Ending::Return(vec![21]));
}

#[test]
fn a_method_of_fixed_hides_a_traits_where_the_real_type_has_it() {
    let source = "use fixed::types::{I4F4, U4F4};
        trait Size { fn abs(self) -> Self; fn signum(&self) -> u8 { 7 } }
        impl Size for I4F4 { fn abs(self) -> Self { self.abs() } }
        impl Size for U4F4 { fn abs(self) -> Self { self } }
        fn top() -> (i8, u8) {
            (Size::abs(I4F4::from_bits(-3)).to_bits(), U4F4::ONE.abs().signum())
        }";
    let program = lower(&[("src/lib.rs", source)], &request("top")).unwrap();
    assert_eq!(run(&program, &[]), Ending::Return(vec![3, 7]));
}

#[test]
fn negating_the_lowest_literal_overflows() {
    let request = Request {
        arguments: Some("overflow = \"panic\"".into()),
        ..request("top")
    };
    for (body, ending) in [
        ("-(128)", Ending::Return(vec![128])),
        ("-(-127)", Ending::Return(vec![127])),
        ("-(-128)", Ending::Panic(1)),
        ("negated!(-128)", Ending::Panic(1)),
    ] {
        let source = format!(
            "macro_rules! negated {{ ($x:literal) => {{ -$x }} }} fn top() -> i8 {{ {body} }}"
        );
        let program = lower(&[("src/lib.rs", &*source)], &request).unwrap();
        assert_eq!(run(&program, &[]), ending, "{body}");
    }
}
