//! The text form, the verifier, the interpreter and dominance.

use hls_core::ir::{Block, BlockData, Cfg, Ending, Exit, Target, interpret, parse};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

const SUM: &str = "
function sum
ref a m0
result 16
ram a 8 x 16
block b0
  goto b1 0:3 0:16
loop b1 i:3 sum:16
  x:16 = load m0 i
  total:16 = add sum x
  next:3 = add i 1:3
  more:1 = ltu i 7:3
  goto b1 next total if more
  return total
";

#[test]
fn printed_text_reads_back_and_runs() {
    let function = parse(&parse(SUM).unwrap().to_string()).unwrap();
    let mut blocks = 0;
    let ending = interpret(&function, &[], &mut [(1..=8).collect()], 99, |_, _| {
        blocks += 1
    });
    assert_eq!((ending, blocks), (Ending::Return(vec![36]), 9));
}

#[test]
fn ill_formed_functions_are_refused_at_their_line() {
    for (old, new, line) in [
        ("add sum x", "add sum i", 10),
        ("add sum x", "add sum total", 10),
        ("x:16 = load m0 i", "store m0 i sum", 9),
        ("return total", "return next", 14),
        ("goto b1 0:3", "goto b1 next", 7),
    ] {
        let error = parse(&SUM.replace(old, new)).unwrap_err();
        assert!(
            error.starts_with(&format!("line {line}:")),
            "{new}: {error}"
        );
    }
}

#[test]
fn dominators_are_those_that_petgraph_finds() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pattern = parse(SUM).unwrap();
    for _ in 0..500 {
        let (mut function, count) = (pattern.clone(), rng.usize(1..14));
        let mut graph = DiGraph::<(), ()>::new();
        (0..count).for_each(|_| _ = graph.add_node(()));
        function.blocks = (0..count).map(|_| BlockData::default()).collect();
        for _ in 0..rng.usize(..3 * count) {
            let (from, to) = (rng.usize(..count), rng.usize(..count));
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            function.blocks[from].exits.push(Exit {
                target: Target::Block(Block::new(to)),
                ..pattern.blocks[0].exits[0].clone()
            });
        }
        let (ours, theirs) = (Cfg::new(&function), simple_fast(&graph, NodeIndex::new(0)));
        for block in 0..count {
            let parent = theirs.immediate_dominator(NodeIndex::new(block));
            assert_eq!(ours.parent[block], parent.map(|it| Block::new(it.index())));
        }
    }
}
