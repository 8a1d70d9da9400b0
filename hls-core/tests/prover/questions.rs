//! The kinds of question that the checks ask, at real widths.

use hls_core::check::{Term, Terms, Verdict};
use hls_core::ir::Op::{self, *};
use std::cell::RefCell;

/// Terms that can be built in nested calls.
#[derive(Default)]
struct T(RefCell<Terms>);

impl T {
    fn var(&self, width: u32) -> Term {
        self.0.borrow_mut().variable("x", width)
    }

    fn vars<const N: usize>(&self, width: u32) -> [Term; N] {
        [(); N].map(|()| self.var(width))
    }

    fn width(&self, a: Term) -> u32 {
        self.0.borrow().width(a)
    }

    fn to(&self, op: Op, width: u32, a: Term) -> Term {
        self.0.borrow_mut().op(op, width, &[a])
    }

    fn not(&self, a: Term) -> Term {
        self.0.borrow_mut().not(a)
    }

    fn op(&self, a: Term, op: Op, b: Term) -> Term {
        let width = match op {
            Eq | LtU | LtS => 1,
            Concat => self.width(a) + self.width(b),
            _ => self.width(a),
        };
        self.0.borrow_mut().op(op, width, &[a, b])
    }

    fn number(&self, bits: u128, width: u32) -> Term {
        self.0.borrow_mut().constant(bits, width)
    }

    fn with(&self, a: Term, op: Op, bits: u128) -> Term {
        self.op(a, op, self.number(bits, self.width(a)))
    }

    fn at_most(&self, a: Term, b: Term) -> Term {
        self.not(self.op(b, LtU, a))
    }

    fn mux(&self, condition: Term, a: Term, b: Term) -> Term {
        self.0.borrow_mut().mux(condition, a, b)
    }

    fn rotate(&self, a: Term, by: u128) -> Term {
        self.op(self.with(a, Shl, by), Or, self.with(a, ShrU, 32 - by))
    }

    fn address(&self, row: Term, column: Term) -> Term {
        self.op(self.with(row, Mul, 30), Add, column)
    }

    #[track_caller]
    fn quickly(&self, assumptions: &[Term], goal: Term) {
        let mut terms = self.0.borrow_mut();
        assert!(
            terms.prove_quickly(assumptions, goal).is_proved(),
            "{}",
            terms.show(goal)
        );
    }

    #[track_caller]
    fn equal(&self, assumptions: &[Term], a: Term, b: Term) {
        let mut terms = self.0.borrow_mut();
        assert_eq!(
            terms.prove_equal(assumptions, a, b),
            Verdict::Proved,
            "{}\n{}",
            terms.show(a),
            terms.show(b)
        );
    }
}

#[test]
fn narrowed_copies_are_the_same_term() {
    let t = T::default();
    let [i, j] = [(); 2].map(|()| t.0.borrow_mut().bounded("i", 5, 0, 29));
    let wide = t.address(t.to(Zext, 64, i), t.to(Zext, 64, j));
    assert_eq!(
        t.to(Slice(0), 10, wide),
        t.address(t.to(Zext, 10, i), t.to(Zext, 10, j))
    );
    let [a, b] = t.vars(16);
    let at = |op, width| t.op(t.to(Sext, width, a), op, t.to(Sext, width, b));
    assert_eq!(at(Mul, 64), t.to(Sext, 64, at(Mul, 32)));
    assert_eq!(at(Sub, 64), t.to(Sext, 64, at(Sub, 17)));
    assert_eq!(at(LtS, 64), at(LtS, 16));
    assert_eq!(
        t.with(at(Sub, 64), ShrS, 3),
        t.to(Sext, 64, t.with(at(Sub, 17), ShrS, 3))
    );
}

#[test]
fn narrowing_under_assumed_ranges() {
    let t = T::default();
    let [i, j] = t.vars(64);
    let known = [t.op(j, LtU, i), t.with(i, LtU, 30)];
    let narrow = t.op(t.to(Slice(0), 5, i), Sub, t.to(Slice(0), 5, j));
    t.quickly(&known, t.op(t.to(Zext, 64, narrow), Eq, t.op(i, Sub, j)));
    t.quickly(&known, t.op(j, LtS, i));
    assert_eq!(t.0.borrow_mut().range_under(&known, narrow), (1, 29));
}

#[test]
fn a_pointer_follows_its_indices() {
    let t = T::default();
    let ([i, j], p) = (t.vars(64), t.var(10));
    let tied = |p, i, j| t.op(p, Eq, t.to(Slice(0), 10, t.address(i, j)));
    let (next, last) = (t.with(j, Add, 1), t.with(j, Eq, 29));
    let (row, column) = (
        t.mux(last, t.with(i, Add, 1), i),
        t.mux(last, t.number(0, 64), next),
    );
    t.quickly(&[tied(p, i, j)], tied(t.with(p, Add, 1), row, column));
}

#[test]
fn addresses_differ() {
    let t = T::default();
    let [a, b, c, d] = t.vars(64);
    let at = |row, column| t.to(Slice(0), 10, t.address(row, column));
    let mut known = [a, b, c, d].map(|x| t.with(x, LtU, 30)).to_vec();
    known.push(t.op(at(a, b), Eq, at(c, d)));
    t.quickly(&known, t.op(t.op(a, Eq, c), And, t.op(b, Eq, d)));
    known[4] = t.op(b, LtU, d);
    t.quickly(&known, t.not(t.op(at(a, b), Eq, at(a, d))));
    t.quickly(&known, t.not(t.op(at(b, d), Eq, at(d, b))));
}

#[test]
fn invariants_are_kept() {
    let t = T::default();
    let [low, high, n] = t.vars(64);
    let next = t.with(low, Add, 1);
    t.quickly(
        &[t.op(low, LtU, n), t.not(t.op(next, Eq, n))],
        t.op(next, LtU, n),
    );
    let middle = t.op(low, Add, t.with(t.op(high, Sub, low), ShrU, 1));
    t.quickly(
        &[t.op(low, LtU, high)],
        t.op(t.op(middle, LtU, high), And, t.at_most(low, middle)),
    );
    t.quickly(&[t.not(t.with(n, Eq, 0))], t.op(t.op(low, Rem, n), LtU, n));
    t.quickly(
        &[t.with(low, LtU, 70)],
        t.at_most(t.with(t.with(low, Div, 7), Mul, 7), low),
    );
}

#[test]
fn long_chains_in_another_order() {
    for op in [Add, Xor, Or] {
        let t = T::default();
        let mut level = t.vars::<256>(32).to_vec();
        let chain = level.iter().copied().reduce(|a, b| t.op(a, op, b)).unwrap();
        while level.len() > 1 {
            level = level
                .chunks(2)
                .map(|pair| t.op(pair[0], op, pair[1]))
                .collect();
        }
        t.equal(&[], t.op(chain, Mul, chain), t.op(level[0], Mul, level[0]));
    }
}

#[test]
fn partial_products() {
    for (width, chunk) in [(32, 16), (32, 17), (64, 17), (64, 18), (128, 32)] {
        let t = T::default();
        let split = |a: Term, b: Term| {
            let part = |x, start: u32| t.to(Slice(start as u8), chunk.min(width - start), x);
            let starts = |end| (0..end).step_by(chunk as usize);
            let pairs = starts(width).flat_map(|i| starts(width - i).map(move |j| (i, j)));
            pairs.fold(t.number(0, width), |total, (i, j)| {
                let size = (2 * chunk).min(width - i - j);
                let [a, b] = [part(a, i), part(b, j)].map(|x| t.0.borrow_mut().resize(x, size));
                t.op(
                    total,
                    Add,
                    t.with(t.to(Zext, width, t.op(a, Mul, b)), Shl, (i + j).into()),
                )
            })
        };
        let [a, b, c] = t.vars(width);
        let signed = t.to(Sext, width, t.var(width / 2 + 3));
        for (a, b) in [
            (a, b),
            (t.op(a, Sub, c), t.with(b, Add, 77_777)),
            (t.op(a, Mul, b), c),
            (signed, a),
            (a, t.number(0x9e37_79b1, width)),
        ] {
            t.equal(&[], split(a, b), t.op(a, Mul, b));
        }
    }
}

#[test]
fn split_squares_and_quotients_compile() {
    for (signature, body) in [
        ("(a: u64) -> u128", "u128::from(a) * u128::from(a)"),
        ("(a: i64) -> i128", "i128::from(a) * i128::from(a) * 3"),
        ("(a: u32) -> u32", "a / 7 * a"),
        ("(a: u64, b: u64) -> u64", "(a * b >> 13) * (a % 1000 + b)"),
        (
            "(a: i32, b: i32) -> i64",
            "(a as i64 * b as i64 >> 16) * (a as i64 - 5)",
        ),
    ] {
        let source = format!("#[hls] fn f{signature} {{ {body} }}");
        let design = hls_core::compile_str(&source, "f").unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(design.log().dropped, [], "{body}");
    }
}

#[test]
fn loads_pass_stores_to_other_addresses() {
    let t = T::default();
    let ([a, b], memory) = (t.vars(8), t.0.borrow_mut().array("m", 32));
    let read = |address| t.0.borrow_mut().read(memory, address);
    let stores: Vec<_> = (0..12).map(|at| (t.with(b, Add, at), t.var(32))).collect();
    let store = |old, &(address, word): &(Term, Term)| t.mux(t.op(a, Eq, address), word, old);
    t.equal(
        &[],
        stores.iter().fold(read(a), store),
        stores.iter().rev().fold(read(a), store),
    );
    t.equal(
        &[t.at_most(a, b), t.at_most(b, a)],
        t.with(read(a), Mul, 3),
        t.with(read(b), Mul, 3),
    );
}

#[test]
fn one_hot_selection() {
    let t = T::default();
    let (valid, words) = (t.vars::<10>(1), t.vars::<10>(32));
    let pairs = (0..10).flat_map(|i| (0..i).map(move |j| (i, j)));
    let mut known: Vec<_> = pairs
        .map(|(i, j)| t.not(t.op(valid[i], And, valid[j])))
        .collect();
    known.push(t.0.borrow_mut().any(&valid));
    let by_priority = (1..10).fold(words[0], |rest, at| t.mux(valid[at], words[at], rest));
    let masked = (0..10).map(|at| t.op(t.to(Sext, 32, valid[at]), And, words[at]));
    t.equal(
        &known,
        by_priority,
        masked.reduce(|a, b| t.op(a, Or, b)).unwrap(),
    );
}

#[test]
fn deep_terms_that_differ_in_every_round() {
    let t = T::default();
    let run = |start: [Term; 3], short: bool| {
        (0..40).fold(start, |[a, b, c], _| {
            let chosen = match short {
                true => t.op(c, Xor, t.op(a, And, t.op(b, Xor, c))),
                false => t.op(t.op(a, And, b), Xor, t.op(t.not(a), And, c)),
            };
            [t.op(t.op(t.rotate(a, 5), Mul, b), Add, chosen), a, b]
        })[0]
    };
    let start = t.vars(32);
    t.equal(&[], run(start, false), run(start, true));
}

#[test]
fn a_very_deep_term_needs_no_deep_stack() {
    let t = T::default();
    let [a, b] = t.vars(64);
    let run = |start: Term, width| {
        let other = t.to(Slice(0), width, a);
        (0..5_000).fold(t.to(Slice(0), width, start), |x, round| {
            t.op(t.with(x, Add, round), Xor, other)
        })
    };
    t.equal(
        &[t.op(a, Eq, b)],
        t.to(Slice(0), 32, run(a, 64)),
        run(b, 32),
    );
}

#[test]
fn a_refutation_names_its_values() {
    let mut terms = Terms::new();
    let (x, factor) = (terms.variable("x", 16), terms.constant(77, 16));
    let (product, one) = (terms.op(Mul, 16, &[x, factor]), terms.constant(1, 16));
    let hit = terms.eq(product, one);
    let goal = terms.not(hit);
    let inverse = (0..1 << 16).find(|x| x * 77 % (1 << 16) == 1).unwrap();
    assert_eq!(
        terms.prove(&[], goal),
        Verdict::Refuted(vec![("x".into(), inverse)])
    );
}

#[test]
fn a_hard_question_ends_at_its_budget() {
    let t = T::default();
    let [a, b] = t.vars(20).map(|x| t.to(Zext, 40, x));
    let goal = t.not(t.with(t.op(a, Mul, b), Eq, 549_755_813_911));
    assert_eq!(t.0.borrow_mut().prove(&[], goal), Verdict::Unknown);
}

#[test]
fn a_division_of_128_bits_is_narrow_if_its_operands_say_so() {
    let t = T::default();
    let [x, y] = t.vars(128);
    let (quotient, rest) = (
        t.with(x, Div, 1 << 100 | 1),
        t.op(t.number(900, 128), Rem, y),
    );
    let range = |term| t.0.borrow().range(term);
    assert_eq!([quotient, rest].map(range), [(0, (1 << 28) - 1), (0, 900)]);
    assert_eq!(range(t.op(t.number(900, 128), Div, y)), (0, u128::MAX));
}
