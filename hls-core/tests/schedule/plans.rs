//! What the scheduler makes of each kind of block, and what it says when it can't.

use crate::cases::*;
use hls_core::check::Scheduled;
use hls_core::diagnostic::Diagnostic;
use hls_core::ir::{Block, Mem};
use hls_core::options::Options;
use hls_core::schedule::{Limit, Plan, random, schedule};

fn plan_with(text: &str, options: Options) -> Result<Plan, Diagnostic> {
    let chain = chain(text);
    let plan = schedule(chain.function(), chain.facts(), &options)?;
    Scheduled::new(chain, plan.schedule.clone()).unwrap_or_else(|e| panic!("{e}\n{text}"));
    Ok(plan)
}

fn plan(text: &str) -> Plan {
    plan_with(text, Options::default()).unwrap()
}

/// The interval of the last loop, and the cycle in which it is left.
fn shape(plan: &Plan) -> (u32, u32) {
    let timing = &plan.schedule.blocks[plan.loops.last().unwrap().block];
    (timing.interval.unwrap(), timing.exits[1])
}

fn at(clock_mhz: f64) -> Options {
    Options {
        clock_mhz,
        ..Options::default()
    }
}

fn multipliers(limit: u32) -> Options {
    Options {
        multipliers: Some(limit),
        ..Options::default()
    }
}

#[test]
fn loops_start_an_iteration_every_cycle() {
    for text in [DOT, PREFIX, CHASE, COPY, STENCIL, PRODUCTS, ECHO] {
        let plan = plan(text);
        let (interval, exit) = shape(&plan);
        assert!(interval == 1 && exit <= 3, "{interval}, {exit}: {text}");
        assert_eq!(plan.loops[0].limit, Limit::Nothing);
    }
}

#[test]
fn a_slower_clock_chains_more() {
    let depth = |mhz| shape(&plan_with(DOT, at(mhz)).unwrap()).1;
    assert_eq!([depth(50.0), depth(100.0), depth(150.0)], [1, 2, 3]);
}

#[test]
fn a_recurrence_through_memory_is_named() {
    let plan = plan(HISTOGRAM);
    assert_eq!(shape(&plan).0, 2);
    let Limit::Recurrence { memory, places, .. } = &plan.loops[0].limit else {
        panic!("{:?}", plan.loops);
    };
    assert_eq!(*memory, Some(Mem::new(1)));
    let lines: Vec<u32> = places.iter().map(|pos| pos.line).collect();
    let expected = ["count:8", "raised:8", "store"].map(|part| line(HISTOGRAM, part));
    assert_eq!(lines, expected);
}

#[test]
fn a_local_gets_more_ports_but_an_argument_does_not() {
    assert_eq!(plan(STENCIL).schedule.memories[1].ports.len(), 4);
    let outside = STENCIL.replace("local grid", "mut grid m1\nram grid");
    let limit = &plan(&outside).loops[1].limit;
    let expected = matches!(
        limit,
        Limit::Ports {
            accesses: 3,
            ports: 2,
            ..
        }
    );
    assert!(expected, "{limit:?}");
}

#[test]
fn a_load_that_could_stray_waits_for_the_decision() {
    let odd = COPY
        .replace("from 16", "from 12")
        .replace("i 15:4", "i 11:4");
    let fenced = odd.replace(
        "x:8 = load m0 i",
        "inside:1 = ltu i 12:4\nx:8 = load m0 i if inside",
    );
    assert_eq!(shape(&plan(&fenced)).0, 1);
    let mut chain = chain(&odd);
    let mut facts = chain.facts().clone();
    let counter = chain.function().blocks[1].params[0];
    facts.ranges.insert(counter, (0, 11));
    chain.learn(facts).unwrap();
    let plan = schedule(chain.function(), chain.facts(), &Options::default()).unwrap();
    assert_eq!(shape(&plan).0, 2);
    assert!(matches!(
        plan.loops[0].limit,
        Limit::Recurrence { exit: true, .. }
    ));
    Scheduled::new(chain, plan.schedule).unwrap();
}

#[test]
fn multipliers_are_shared_to_meet_a_limit() {
    for (limit, interval) in [(1, 2), (2, 1), (3, 1)] {
        let plan = plan_with(PRODUCTS, multipliers(limit)).unwrap();
        assert_eq!(
            (plan.estimate.multipliers, shape(&plan).0),
            (limit, interval)
        );
    }
    assert_eq!(plan(PARITY).estimate.multipliers, 1);
}

#[test]
fn a_panic_leaves_before_the_stores() {
    assert_eq!(plan(SWAP).schedule.blocks[0].exits, [0, 2]);
}

#[test]
fn a_hint_sets_the_interval_or_is_told_what_works() {
    let hinted = |interval| {
        let mut function = chain(HISTOGRAM).function().clone();
        function.blocks[Block::new(1)]
            .header
            .as_mut()
            .unwrap()
            .interval = Some(interval);
        schedule(&function, &Default::default(), &Options::default())
    };
    let slow = hinted(5).unwrap();
    assert_eq!((shape(&slow).0, &slow.loops[0].limit), (5, &Limit::Hint));
    let error = hinted(1).unwrap_err();
    assert!(error.message.contains("`bins`"), "{error:?}");
    assert!(error.remedy.contains("hint::ii(2)"), "{error:?}");
}

#[test]
fn constraints_that_cannot_be_met_name_a_value_that_works() {
    let every = PARITY.replace("every 2", "every 1");
    let comb = "function f\ncomb\nvalue x 8 8\nresult 8\nblock b0\n\
                p:8 = mul arg0 arg1\nq:8 = mul p p\nreturn q";
    for (text, options, cause, remedy) in [
        (&*every, Options::default(), "RAM `words`", "`ii = 2`"),
        (
            comb,
            multipliers(1),
            "2 multiplications",
            "`multipliers = 2`",
        ),
        (DOT, multipliers(0), "1 multiplication", "`multipliers = 1`"),
        (DOT, at(400.0), "32-bit multiplication", "`clock_mhz = "),
    ] {
        let error = plan_with(text, options).unwrap_err();
        assert!(error.message.contains(cause), "{error:?}");
        assert!(error.remedy.contains(remedy), "{error:?}");
    }
    let remedy = plan_with(DOT, at(400.0)).unwrap_err().remedy;
    let works: String = remedy.chars().filter(char::is_ascii_digit).collect();
    plan_with(DOT, at(works.parse().unwrap())).unwrap();
}

#[test]
fn a_clock_that_sharing_or_the_control_misses_is_refused() {
    let head = "function f\nvalue x 16\nvalue y 16\nresult 16\nblock b0\n";
    let cube = format!("{head} v1:16 = mul arg0 arg1\n v2:16 = mul v1 arg1\n return v2");
    plan_with(&cube, at(170.0)).unwrap();
    let shared = Options {
        multipliers: Some(1),
        ..at(170.0)
    };
    let error = plan_with(&cube, shared).unwrap_err();
    assert!(error.message.contains("that it shares"), "{error:?}");
    let error = plan_with(&format!("{head} return arg0"), at(500.0)).unwrap_err();
    assert!(error.message.contains("the next state"), "{error:?}");
}

#[test]
fn a_block_of_ten_thousand_instructions_keeps_both_ports_busy() {
    let mut text =
        String::from("function f\nref a m0\nmut b m1\nram a 4096 x 8\nram b 4096 x 8\nblock b0\n");
    for n in 0..3334 {
        text += &format!("x{n}:8 = load m0 {n}:12\ny{n}:8 = add x{n} 1:8\nstore m1 {n}:12 y{n}\n");
    }
    assert_eq!(plan(&(text + "return")).schedule.blocks[0].exits, [1668]);
}

#[test]
fn random_legal_schedules_pass() {
    for text in ALL {
        let chain = chain(text);
        let mut distinct = Vec::new();
        for seed in 0..60 {
            let schedule = random(chain.function(), chain.facts(), seed).unwrap();
            if !distinct.contains(&schedule) {
                distinct.push(schedule.clone());
                Scheduled::new(chain.clone(), schedule)
                    .unwrap_or_else(|e| panic!("seed {seed}: {e}\n{text}"));
            }
        }
        assert!(distinct.len() > 20, "{text}");
    }
}

#[test]
fn a_long_shift_register_follows_a_late_value() {
    let names = |range: std::ops::Range<u32>, width| {
        range.map(|n| format!(" w{n}{width}")).collect::<String>()
    };
    let text = CHASE
        .replace("b1 0:4 0:4", &format!("b1 0:4 0:4{}", " 0:4".repeat(400)))
        .replace("at:4", &format!("at:4{}", names(0..400, ":4")))
        .replace(
            "next onward if",
            &format!("next onward at{} if", names(0..399, "")),
        )
        .replace(
            "w399:4",
            "w399:4\nfirst:4 = load m0 i\nsecond:4 = xor first w399",
        )
        .replace("next onward at", "next onward second");
    assert_eq!(shape(&plan(&text)).0, 1);
}

/// The word that is stored comes back both through registers and through the RAM, and the two
/// ways push each other in turn until the registers are bypassed.
#[test]
fn two_recurrences_that_take_turns_are_found() {
    let source = "#[hls_runtime::hls] fn relax(costs: &[i32; 900]) -> i32 {
        let mut d = [[0; 30]; 30];
        for i in 0..30 { for j in 0..30 { d[i][j] = costs[i * 30 + j]; } }
        for k in 0..30 { for i in 0..30 { for j in 0..30 {
            d[i][j] = d[i][j].min(d[i][k] + d[k][j]);
        } } }
        d[3][4]
    }";
    let design = hls_core::compile_str(source, "relax").unwrap();
    assert!(design.max_cycles() < Some(33_000), "{}", design.report());
}
