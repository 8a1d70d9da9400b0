//! Each rule of the check refuses a schedule that breaks it, and names the place.

use crate::cases::*;
use hls_core::check::Scheduled;
use hls_core::ir::{Schedule, Slot, Unit, Value};
use hls_core::options::Options;
use hls_core::schedule::schedule;

/// A schedule, whose slots are found by a part of their line.
struct Draft<'a> {
    schedule: Schedule,
    find: &'a dyn Fn(&str) -> Value,
}

impl Draft<'_> {
    fn slot(&mut self, part: &str) -> &mut Slot {
        &mut self.schedule.slots[(self.find)(part)]
    }
}

#[track_caller]
fn refused(text: &str, spoil: impl FnOnce(&mut Draft), place: &str, reason: &str) {
    let chain = chain(text);
    let function = chain.function();
    let plan = schedule(function, chain.facts(), &Options::default()).unwrap();
    let mut draft = Draft {
        schedule: plan.schedule,
        find: &|part| value(function, text, part),
    };
    spoil(&mut draft);
    let refusal = Scheduled::new(chain.clone(), draft.schedule).unwrap_err();
    assert!(refusal.message.contains(reason), "{refusal}");
    assert_eq!(refusal.pos.line, line(text, place), "{refusal}");
}

#[test]
fn an_operand_that_is_not_ready() {
    refused(
        DOT,
        |d| d.slot("wide_x:32").cycle = 0,
        "wide_x:32",
        "before it is ready",
    );
}

#[test]
fn a_parameter_that_is_read_too_early() {
    refused(
        DOT,
        |d| d.slot("loop b1").cycle = 0,
        "loop b1",
        "the iteration before",
    );
}

#[test]
fn an_exit_before_its_guard_arguments_or_later_uses() {
    refused(
        COPY,
        |d| d.schedule.blocks[1].exits[0] = 0,
        "goto b1 next",
        "needs `more`",
    );
    refused(
        DOT,
        |d| d.schedule.blocks[1].exits[1] = 1,
        "return",
        "needs `total`",
    );
    let late = |d: &mut Draft| {
        d.slot("new_p:16").cycle = 1;
        d.schedule.blocks[1].length = 2;
    };
    refused(PRODUCTS, late, "goto b2", "needs `new_p`");
}

#[test]
fn a_port_or_operator_that_is_used_twice() {
    refused(
        PREFIX,
        |d| d.slot("store").port = d.slot("x:32").port,
        "store",
        "port",
    );
    refused(
        SWAP,
        |d| d.slot("y:8").port = d.slot("x:8").port,
        "y:8",
        "needs the port",
    );
    let share = |a: &'static str, b: &'static str| {
        move |d: &mut Draft| {
            (d.slot(a).unit, d.slot(b).unit) = (Some(Unit::new(0)), Some(Unit::new(0)))
        }
    };
    refused(
        PRODUCTS,
        share("new_p:16", "new_q:16"),
        "new_q:16",
        "needs the operator",
    );
    refused(
        PRODUCTS,
        share("next:4", "both:16"),
        "both:16",
        "does something else",
    );
}

#[test]
fn an_operator_that_the_next_call_may_have() {
    let spread = |d: &mut Draft| {
        d.slot("cd:8").cycle += 3;
        d.slot("all:8").cycle += 3;
        let block = &mut d.schedule.blocks[0];
        (block.exits[0], block.length) = (block.exits[0] + 3, block.length + 3);
    };
    refused(PARITY, spread, "cd:8", "another call");
}

#[test]
fn stores_that_share_a_cycle_and_may_share_an_address() {
    let together = |d: &mut Draft| {
        let first = *d.slot("store m0 arg0");
        *d.slot("store m0 arg1") = Slot {
            port: first.port ^ 1,
            ..first
        };
        d.schedule.memories[0]
            .ports
            .iter_mut()
            .for_each(|port| port.writes = true);
    };
    refused(SWAP, together, "store m0 arg1", "may have its address");
}

#[test]
fn a_load_that_overtakes_an_older_iteration() {
    let eager = |d: &mut Draft| d.schedule.blocks[1].interval = Some(1);
    refused(HISTOGRAM, eager, "count:8", "1 iterations earlier");
}

#[test]
fn a_store_on_speculation() {
    refused(COPY, |d| d.slot("store").cycle = 0, "store", "has decided");
}

#[test]
fn an_exit_that_leaves_a_store_or_beat_undone() {
    refused(
        SWAP,
        |d| d.schedule.blocks[0].exits[1] = 1,
        "store m0 arg1",
        "left undone",
    );
    refused(
        ECHO,
        |d| d.schedule.blocks[1].exits[1] -= 1,
        "store m1",
        "left undone",
    );
}

#[test]
fn an_address_beyond_the_last_word() {
    refused(
        &SWAP.replace("arg1 6:3", "arg1 7:3"),
        |_| {},
        "y:8",
        "beyond the last word",
    );
    refused(
        STENCIL,
        |d| d.schedule.memories[1].words = 200,
        "local grid",
        "wrong size",
    );
}

#[test]
fn a_ram_without_a_clock() {
    let text = "function f\ncomb\nmut a m0\nram a 4 x 8\nblock b0\n return";
    refused(text, |_| {}, "ram a", "needs a clock");
}

/// A macro may be built without overflow checks, so none of these may reach a sum.
#[test]
fn counts_that_would_wrap() {
    for count in [0, u32::MAX] {
        let length = |d: &mut Draft| d.schedule.blocks[1].length = count;
        refused(DOT, length, "goto b1 next", "an exit without a cycle");
        let interval = |d: &mut Draft| d.schedule.blocks[1].interval = Some(count);
        refused(DOT, interval, "goto b1 next", "an interval of 0");
    }
    let exit = |d: &mut Draft| d.schedule.blocks[1].exits[1] = u32::MAX;
    refused(DOT, exit, "goto b1 next", "an exit without a cycle");
    for place in ["loop b1", "= load", "wide_x:32"] {
        let slot = |d: &mut Draft| d.slot(place).cycle = u32::MAX;
        refused(DOT, slot, place, "beyond the block's end");
    }
}
