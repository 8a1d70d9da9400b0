//! A wrong pass or a false claim is refused, and the refusal names the place.

use expect_test::{Expect, expect};
use hls_core::analysis::Liveness;
use hls_core::check::{Chain, Cut, Expr, Side, Wait, Witness};
use hls_core::ir::{Block, Cfg, Def, Function, Mem, Op, Value, parse};

const SUM: &str = "function f
mut a m0
result 8
ram a 8 x 8
check overflow
block b0
  goto b1 0:3 0:8
loop b1 v1:3 v2:8
  v3:8 = load m0 v1
  v4:8 = add v2 v3
  v5:0 = store m0 v1 v4
  v6:1 = ltu v4 v2
  v7:1 = ltu v1 5:3
  v8:3 = add v1 1:3
  panic 1:16 if v6
  goto b1 v8 v4 if v7
  return v4";

fn same_blocks(function: &Function) -> Witness {
    let cfg = Cfg::new(function);
    let live = Liveness::new(function, &cfg);
    let cut = |&block: &Block| Cut {
        values: live
            .entering(block)
            .iter()
            .map(|&v| (v, Expr::Value(v)))
            .collect(),
        ..Cut::new(block, block)
    };
    Witness {
        cuts: cfg.order.iter().map(cut).collect(),
        ..Witness::default()
    }
}

fn verdict(before: &str, after: &str, claim: impl FnOnce(&mut Witness)) -> String {
    let before = parse(before).unwrap();
    let mut witness = same_blocks(&before);
    claim(&mut witness);
    let mut after = parse(after).unwrap();
    after.checks = before.checks.clone();
    match Chain::start(before).unwrap().step("test", &after, &witness) {
        Ok(()) => "proved".into(),
        Err(refusal) => format!("line {}: {}", refusal.pos.line, refusal.message),
    }
}

fn edited(old: &str, new: &str, expected: Expect) {
    assert!(SUM.contains(old));
    expected.assert_eq(&verdict(SUM, &SUM.replace(old, new), |_| {}));
}

#[test]
fn another_way_to_say_the_same_is_proved() {
    edited("add v2 v3", "add v3 v2", expect!["proved"]);
    edited("ltu v4 v2", "ltu v4 v3", expect!["proved"]);
}

#[test]
fn a_wrong_value_store_exit_or_result_is_refused() {
    edited(
        "goto b1 v8 v4",
        "goto b1 v8 v3",
        expect!["line 8: v2 differs on entering b1"],
    );
    edited(
        "store m0 v1 v4",
        "store m0 v1 v3",
        expect!["line 11: the array `a` differs"],
    );
    edited(
        "ltu v1 5:3",
        "ltu v1 4:3",
        expect!["line 17: from b1, the way to Return has no counterpart"],
    );
    edited(
        "return v4",
        "return v2",
        expect!["line 17: field 0 of the result differs"],
    );
    edited(
        "  panic 1:16 if v6\n",
        "",
        expect!["line 16: from b1, the way to Return has no counterpart"],
    );
    edited(
        "panic 1:16",
        "panic 2:16",
        expect!["line 15: another check fails first"],
    );
}

#[test]
fn a_false_fact_or_hint_is_not_believed() {
    let counter = Value::new(1);
    let ranged = |span| {
        verdict(SUM, SUM, |witness| {
            witness.facts.ranges.extend([(counter, (0, span))])
        })
    };
    expect!["proved"].assert_eq(&ranged(5));
    expect!["line 16: v1 may leave its claimed range"].assert_eq(&ranged(4));
    let wrong = SUM.replace("add v2 v3", "or v2 v3");
    let sum = Value::new(4);
    expect!["line 17: from b1, the way to Return has no counterpart"].assert_eq(&verdict(
        SUM,
        &wrong,
        |witness| witness.hints.extend([(sum, Expr::Value(sum))]),
    ));
}

#[test]
fn the_callers_ram_can_not_be_disowned() {
    let lazy = SUM.replace("  v5:0 = store m0 v1 v4\n", "");
    for cut in 0..2 {
        let disown = |witness: &mut Witness| {
            witness.cuts[cut]
                .memories
                .push((Mem::new(0), Expr::Unrelated))
        };
        assert_ne!(verdict(SUM, &lazy, disown), "proved");
    }
}

#[test]
fn only_a_loop_that_ends_may_be_removed() {
    let without = "function f\nresult\nblock b0\n goto b1\nblock b1\n return";
    let removed = |step: u8| {
        let before = format!(
            "function f\nresult\nblock b0\n goto b1 0:4\nloop b1 v1:4\n v2:4 = add v1 {step}:4\n\
             v3:1 = ltu v1 9:4\n goto b1 v2 if v3\n return"
        );
        verdict(&before, without, |witness| {
            let (counter, end) = (Expr::Before(Value::new(1)), Expr::Const(9, 4));
            witness.cuts[1].values.clear();
            witness.cuts[1].wait = Some(Wait {
                side: Side::After,
                when: Expr::binary(Op::LtU, 1, counter.clone(), end.clone()),
                rank: Expr::binary(Op::Sub, 4, end, counter),
            });
        })
    };
    expect!["proved"].assert_eq(&removed(1));
    expect!["line 8: a loop that only one side has may not end"].assert_eq(&removed(0));
}

#[test]
fn only_a_loop_that_ends_may_be_added() {
    let without = "function f\nresult\nblock b0\n goto b1\nblock b1\n return";
    let added = |step: u8| {
        let after = format!(
            "function f\nresult\nblock b0\n goto b1 0:4\nloop b1 v1:4\n v2:4 = add v1 {step}:4\n\
             v3:1 = ltu v1 9:4\n goto b1 v2 if v3\n return"
        );
        verdict(without, &after, |witness| {
            let (counter, end) = (Expr::Value(Value::new(1)), Expr::Const(9, 4));
            witness.cuts[1].wait = Some(Wait {
                side: Side::Before,
                when: Expr::binary(Op::LtU, 1, counter.clone(), end.clone()),
                rank: Expr::binary(Op::Sub, 4, end, counter),
            });
        })
    };
    expect!["proved"].assert_eq(&added(1));
    expect!["line 0: a loop that only one side has may not end"].assert_eq(&added(0));
}

#[test]
fn registers_must_hold_the_words_of_their_array() {
    let head = "function f\nvalue x 8\nvalue y 8\nresult 8\nlocal a 2 x 8\nblock b0\n";
    let before = format!(
        "{head} v1:0 = store m0 0:1 arg0\n v2:0 = store m0 1:1 arg1\n goto b1\n\
         block b1\n v3:8 = load m0 1:1\n return v3"
    );
    let after = format!("{head} goto b1 arg0 arg1\nblock b1 v1:8 v2:8\n return v2");
    let held_in = |registers: [usize; 2]| {
        verdict(&before, &after, |witness| {
            let words = registers.map(|number| Expr::Value(Value::new(number)));
            witness.cuts[1].memories = vec![(Mem::new(0), Expr::Words(words.to_vec()))];
        })
    };
    expect!["proved"].assert_eq(&held_in([1, 2]));
    expect!["line 7: the array `a` differs"].assert_eq(&held_in([2, 2]));
    expect!["line 7: the array `a` differs"].assert_eq(&held_in([1, 1]));
}

#[test]
fn a_template_does_not_excuse_a_wrong_quotient_or_product() {
    let head = "function f\nvalue x 8\nvalue y 8\nresult 8\nblock b0\n";
    let third = |multiplier: u32| {
        let after = format!(
            "{head} v1:16 = zext arg0\n v2:16 = mul v1 {multiplier}:16\n v3:7 = slice.9 v2\n\
             v4:8 = zext v3\n return v4"
        );
        let before = format!("{head} v1:8 = div arg0 3:8\n return v1");
        verdict(&before, &after, |witness| witness.expands_divisions = true)
    };
    expect!["proved"].assert_eq(&third(171));
    expect!["line 7: field 0 of the result differs"].assert_eq(&third(170));
    let product = |kept: u8| {
        let after = format!("{head} v1:8 = and arg1 {kept}:8\n v2:8 = mul arg0 v1\n return v2");
        let before = format!("{head} v1:8 = mul arg0 arg1\n return v1");
        verdict(&before, &after, |witness| {
            witness.products.extend([(Value::new(1), 4)])
        })
    };
    expect!["proved"].assert_eq(&product(255));
    expect!["line 7: field 0 of the result differs"].assert_eq(&product(15));
}

#[test]
fn beats_must_be_the_same_and_in_the_same_order() {
    let lines = [
        " v1:0 = store m0 0:1 arg0 0:1\n",
        " v2:0 = store m0 0:1 arg1 1:1\n",
    ];
    let sending = |body: &str| {
        format!(
            "function f\nvalue x 8\nvalue y 8\nstream tx m0\nresult\noutput tx 1 x 8 1\nblock b0\n{body} return"
        )
    };
    let before = sending(&lines.concat());
    let instead = |body: &str| verdict(&before, &sending(body), |_| {});
    expect!["proved"].assert_eq(&instead(&lines.concat()));
    expect!["line 8: v1 uses a stream differently"]
        .assert_eq(&instead(&[lines[1], lines[0]].concat()));
    expect!["line 0: the uses of streams differ in number"].assert_eq(&instead(lines[0]));
    expect!["line 9: v2 uses a stream differently"]
        .assert_eq(&instead(&lines.concat().replace("arg1 1:1", "arg1 0:1")));
}

#[test]
fn an_earlier_load_from_a_rom_may_be_any_of_its_words() {
    let masked = |mask: u8| {
        format!(
            "function f\nvalue i 2\nresult 8\nrom t 4 x 8 = 1 2 4 3\nblock b0\n v1:8 = load m0 arg0\n\
             goto b1\nblock b1\n v2:8 = and v1 {mask}:8\n return v2"
        )
    };
    assert_eq!(verdict(&masked(255), &masked(7), |_| {}), "proved");
    let wrong = verdict(&masked(255), &masked(3), |_| {});
    assert!(wrong.contains("result differs"), "{wrong}");
}

#[test]
fn a_value_that_only_a_witness_names_can_not_narrow_an_argument() {
    let whole = "function f\nvalue x 8\nresult 16\nblock b0\n goto b1\nblock b1\n\
                 v1:16 = zext arg0\n return v1";
    let before = parse(whole).unwrap();
    let mut after = parse(&whole.replace("return v1", "v2:16 = and v1 1:16\n return v2")).unwrap();
    let narrow = Expr::Value(after.add(Def::Arg(0), 1, after.pos));
    let mut witness = same_blocks(&before);
    let harmless = Expr::binary(Op::Eq, 1, narrow.clone(), narrow);
    witness.facts.holds.insert(Block::new(1), vec![harmless]);
    let mut chain = Chain::start(before).unwrap();
    let refusal = chain.step("test", &after, &witness).unwrap_err();
    assert!(refusal.message.contains("its width"), "{refusal}");
}

#[test]
fn a_constant_that_nothing_uses_must_fit_its_width() {
    let mut function = parse(SUM).unwrap();
    function.add(Def::Const(256), 8, function.pos);
    let refusal = Chain::start(function).unwrap_err();
    assert!(refusal.message.contains("its width"), "{refusal}");
}

#[test]
fn a_false_fact_is_refused_even_after_a_true_one() {
    let below = |limits: [u128; 2]| {
        verdict(SUM, SUM, |witness| {
            let header = Block::new(1);
            let counter = Expr::Value(parse(SUM).unwrap().blocks[header].params[0]);
            let fact = |limit| Expr::binary(Op::LtU, 1, counter.clone(), Expr::Const(limit, 3));
            witness.facts.holds.insert(header, limits.map(fact).into());
        })
    };
    assert_eq!(below([7, 6]), "proved");
    assert!(below([7, 5]).contains("a fact may not hold on entering b1"));
}

#[test]
fn an_exit_that_only_looks_alike_is_no_counterpart() {
    let before = "function f\nvalue x 8\nresult 8\nblock b0
        low:1 = ltu arg0 10:8
        middle:1 = ltu arg0 20:8
        return 1:8 if low
        return 2:8 if middle
        return 3:8";
    assert_eq!(verdict(before, before, |_| {}), "proved");
    for (old, new) in [("10:8", "11:8"), ("20:8", "21:8")] {
        let refusal = verdict(before, &before.replace(old, new), |_| {});
        assert!(refusal.contains("of the result differs"), "{refusal}");
    }
}
