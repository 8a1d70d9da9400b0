//! Loops over streams, written in many ways, take a beat a cycle and lose none under stalls.

use crate::trial::{self, Trial};
use fastrand::Rng;
use hls_core::ir::{MemoryKind, Passing};
use hls_core::model::sim::{Bench, Ending};

const FORMS: &str = include_str!("sources/stream_forms.rs");
const BEATS: usize = 200;

#[test]
fn every_form_takes_a_beat_a_cycle() {
    let mut slow = Vec::new();
    for item in FORMS.split("#[hls]\nfn ").skip(1) {
        let name = item.split_once('(').unwrap().0;
        let design = hls_core::compile_str(FORMS, name).unwrap_or_else(|error| panic!("{error}"));
        let (function, schedule) = (design.scheduled().function(), design.scheduled().schedule());
        let mut call = trial::call(function, &mut Rng::with_seed(1), BEATS);
        let streams =
            function
                .interface
                .arguments
                .iter()
                .filter_map(|argument| match argument.passing {
                    Passing::Ram { mem, .. } | Passing::Stream { mem } => {
                        Some(&function.memories[mem])
                    }
                    _ => None,
                });
        for (memory, words) in streams.zip(&mut call.memories) {
            if memory.kind == MemoryKind::Input {
                for (index, beat) in (1..).zip(words.chunks_mut(memory.lanes.len())) {
                    *beat.last_mut().unwrap() = u128::from(index == BEATS);
                }
            }
        }
        let trial = Trial::of(function, schedule, [call].into_iter());
        assert!(
            matches!(trial.expected[0].ending, Ending::Returned(_)),
            "{name}"
        );
        assert_eq!(
            trial.departure(function, design.verilog(), &Bench::default()),
            None,
            "{name}"
        );
        assert_eq!(design.log().dropped, [], "{name}");
        let clearing = if name == "with_lines" { 30 } else { 0 };
        if trial.expected[0].cycles > BEATS as u64 + 12 + clearing {
            slow.push(name);
        }
    }
    // These read one stream in two places, or send to it twice in a trip.
    assert_eq!(slow, ["read_in_both_arms", "stuffed"]);
}
