//! If-conversion: the blocks of a region become one hyperblock of predicated instructions.
//!
//! The *main line* is the blocks that lead to the region's end, or back to its head.
//! Choices are made as if no exit ever left it, which keeps them short. Only stores and exits also
//! wait for `alive`, which says that none has.

use super::deferred::Deferred;
use super::{Edit, Source, Step, regions};
use crate::check::{Expr, Witness};
use crate::ir::{Block, Exit, Mem, MemoryKind, Target, Value};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Converts the whole function.
pub fn convert(source: &Source) -> Option<Step> {
    convert_regions(source, regions::heads(source))
}

/// Converts innermost loops alone, for the passes that want them as single blocks.
pub fn convert_inner_loops(source: &Source) -> Option<Step> {
    let mut heads: IndexVec<Block, Block> = source.function.blocks.indices().collect();
    let mut changed = false;
    for around in source
        .loops
        .all()
        .filter(|l| l.children.is_empty() && !source.is_one_block(l))
    {
        let blocks = source.loops.blocks(around);
        // A division will be a loop of its own, which should run only when it is needed.
        let divides = source.body(around).any(|value| source.divides(value));
        if !divides && !blocks.iter().any(|&block| source.is_slow_path(block)) {
            blocks
                .iter()
                .for_each(|&block| heads[block] = around.header);
            changed = true;
        }
    }
    convert_regions(source, changed.then_some(heads)?)
}

fn convert_regions(source: &Source, heads: IndexVec<Block, Block>) -> Option<Step> {
    let mut members: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
    for &block in &source.loops.order {
        members.entry(heads[block]).or_default().push(block);
    }
    let rewritten = rewritten_locals(source, &heads);
    let mut edit = Edit::new(source, None);
    let mut cuts = Vec::new();
    for &head in source
        .loops
        .order
        .iter()
        .filter(|&&block| heads[block] == block)
    {
        let path = members.remove(&head).expect("a head is its own member");
        edit.block = head;
        Region::new(&mut edit, &path).convert();
        let mut cut = source.cut(head, head, |value| Expr::Value(edit.now(value)));
        if is_last(source, &path) {
            let unrelated = |&mem: &Mem| (mem, Expr::Unrelated);
            cut.memories = rewritten.iter().map(unrelated).collect();
        }
        cut.before_path = path;
        cuts.push(cut);
    }
    let mut facts = source.facts.clone();
    facts.ranges.retain(|&param, _| edit.now(param) == param);
    let witness = Witness {
        cuts,
        hints: source.same_loads().chain(edit.hints()).collect(),
        facts,
        ..Witness::default()
    };
    Some(edit.finish_with(witness, false))
}

/// The local arrays that have stores in blocks which join another.
fn rewritten_locals(source: &Source, heads: &IndexVec<Block, Block>) -> BTreeSet<Mem> {
    let joining = source.cfg.order.iter().filter(|&&it| heads[it] != it);
    let joining = Vec::from_iter(joining.copied());
    let stores = source.function.accesses(&joining).filter(|it| it.is_store);
    let is_local = |&mem: &Mem| source.function.memories[mem].kind == MemoryKind::Local;
    stores.map(|it| it.mem).filter(is_local).collect()
}

/// Whether a region ends the call without a look at memory. Then no way into it need be proved to
/// leave the local arrays alike.
fn is_last(source: &Source, region: &[Block]) -> bool {
    let within: FxHashSet<Block> = region[1..].iter().copied().collect();
    let stays = |&block: &Block| {
        source.function.blocks[block]
            .successors()
            .all(|it| within.contains(&it))
    };
    region.iter().all(stays) && source.function.accesses(region).all(|it| it.is_store)
}

/// A block of the region by its position, or one past the last for the way back to the head.
type Node = usize;

struct Edge {
    from: Node,
    /// Given that `from` is selected, for an edge of the main line; otherwise exact.
    condition: Value,
    exit: Exit,
}

struct Region<'e, 'a> {
    edit: &'e mut Edit<'a>,
    blocks: &'e [Block],
    nodes: FxHashMap<Block, Node>,
    /// The nodes that lead to the region's end, each with the next one that all its paths meet in.
    main: FxHashMap<Node, Node>,
    edges: FxHashMap<Node, Vec<Edge>>,
    /// For a node of the main line: its dominator, and whether it is selected given that one is.
    relative: FxHashMap<Node, (Node, Value)>,
    selected: FxHashMap<Node, Value>,
    alive: Value,
    /// As `alive`, but panics do not count: after one, arrays may hold anything.
    unbroken: Value,
    exits: Vec<Exit>,
    stores: Deferred,
}

impl<'e, 'a> Region<'e, 'a> {
    fn new(edit: &'e mut Edit<'a>, blocks: &'e [Block]) -> Self {
        let mut nodes: FxHashMap<Block, Node> = blocks.iter().copied().zip(0..).collect();
        nodes.insert(blocks[0], blocks.len());
        let always = edit.truth(true);
        let mut region = Self {
            edit,
            blocks,
            nodes,
            main: FxHashMap::default(),
            edges: FxHashMap::default(),
            relative: FxHashMap::default(),
            selected: FxHashMap::from_iter([(0, always)]),
            alive: always,
            unbroken: always,
            exits: Vec::new(),
            stores: Deferred::default(),
        };
        region.find_main_line();
        region
    }

    fn find_main_line(&mut self) {
        let data = |node: Node| &self.edit.source.function.blocks[self.blocks[node]];
        let count = self.blocks.len();
        let loops = (0..count).any(|node| data(node).successors().any(|b| b == self.blocks[0]));
        let goes_on = |&node: &Node| data(node).exits.iter().any(|e| e.target != Target::Panic);
        let end = if loops {
            count
        } else {
            (0..count).rfind(goes_on).unwrap_or(0)
        };
        self.main.insert(end, end);
        for node in (0..end).rev() {
            let next = data(node)
                .successors()
                .filter_map(|block| self.nodes.get(&block));
            let next = next.copied().filter(|next| self.main.contains_key(next));
            let meeting = next.reduce(|mut a, mut b| {
                while a != b {
                    let first = if a < b { &mut a } else { &mut b };
                    *first = self.main[first];
                }
                a
            });
            self.main.extend(meeting.map(|meeting| (node, meeting)));
        }
    }

    fn convert(mut self) {
        let source = self.edit.source;
        for (node, &block) in self.blocks.iter().enumerate() {
            let edges = self.edges.get(&node).into_iter().flatten();
            self.stores.enter(edges.map(|edge| edge.from));
            if node > 0 {
                let args = self.enter(node);
                for (&param, arg) in source.function.blocks[block].params.iter().zip(args) {
                    self.edit.replace(param, arg);
                }
            }
            for &value in &source.function.blocks[block].body {
                self.instruction(node, value);
            }
            self.leave(node);
        }
        self.stores.finish(self.edit);
        let (head, back) = (self.blocks[0], self.blocks.len());
        if let Some(pos) = self.edges.get(&back).map(|edges| edges[0].exit.pos) {
            let args = self.enter(back);
            let target = Target::Block(head);
            self.exits.insert(
                0,
                Exit {
                    guard: self.alive,
                    target,
                    args,
                    pos,
                },
            );
        }
        self.exits.last_mut().expect("a region has an exit").guard = self.edit.truth(true);
        let data = &mut self.edit.function.blocks[head];
        (data.body, data.exits) = (std::mem::take(&mut self.edit.body), self.exits);
    }

    /// Works out when `node` is selected, and gives the values of its parameters.
    fn enter(&mut self, node: Node) -> Vec<Value> {
        let edges = self.edges.remove(&node).expect("a node has edges");
        self.edit.pos = edges[0].exit.pos;
        let mut conditions: Vec<Value> = edges.iter().map(|edge| edge.condition).collect();
        let selected = if self.main.contains_key(&node) {
            let above = self.relate(&edges, &mut conditions);
            let relative = match self.main[&above] == node {
                true => self.edit.truth(true),
                false => self.edit.any(&conditions),
            };
            self.relative.insert(node, (above, relative));
            self.edit.and(self.selected[&above], relative)
        } else {
            self.edit.any(&conditions)
        };
        self.selected.insert(node, selected);
        let choose = |index: usize| {
            let args = edges.iter().map(|edge| edge.exit.args[index]);
            let cases: Vec<(Value, Value)> = conditions.iter().copied().zip(args).collect();
            self.edit.select_exclusive(&cases)
        };
        (0..edges[0].exit.args.len()).map(choose).collect()
    }

    /// Makes the conditions of `edges` relative to the node that dominates them all, and gives it.
    fn relate(&mut self, edges: &[Edge], conditions: &mut [Value]) -> Node {
        let mut open: BTreeSet<Node> = edges.iter().map(|e| e.from).collect();
        let mut between = Vec::new();
        while open.len() > 1 {
            let last = open.pop_last().expect("not empty");
            open.insert(self.relative[&last].0);
            between.push(last);
        }
        let above = open.pop_last().expect("one is left");
        let mut given = FxHashMap::from_iter([(above, self.edit.truth(true))]);
        for node in between.into_iter().rev() {
            let (parent, relative) = self.relative[&node];
            given.insert(node, self.edit.and(given[&parent], relative));
        }
        for (edge, condition) in edges.iter().zip(conditions) {
            *condition = self.edit.and(given[&edge.from], *condition);
        }
        above
    }

    fn reached(&mut self, node: Node, alive: Value) -> Value {
        match self.main.contains_key(&node) {
            true => self.edit.and(self.selected[&node], alive),
            false => self.selected[&node],
        }
    }

    fn instruction(&mut self, node: Node, value: Value) {
        let mut def = self.edit.open(value);
        if let Some((mem, _, guard)) = def.access_mut() {
            let on_stream = self.edit.function.memories[*mem].is_stream();
            let is_store = self.edit.function.is_store(value);
            if on_stream || is_store {
                let reached =
                    self.reached(node, if on_stream { self.alive } else { self.unbroken });
                *guard = self.edit.and(reached, *guard);
            }
            match *mem {
                _ if on_stream => {}
                mem if is_store => return self.stores.store(mem, value, def),
                mem => self.stores.before_load(self.edit, mem),
            }
        }
        self.edit.simplify(value, def);
    }

    /// Lets control leave the main line if `chosen`, and gives whether it really does.
    fn depart(&mut self, chosen: Value, panics: bool) -> Value {
        let exact = self.edit.and(self.alive, chosen);
        self.alive = self.edit.and_not(self.alive, chosen);
        if !panics {
            self.unbroken = self.edit.and_not(self.unbroken, chosen);
        }
        exact
    }

    fn leave(&mut self, node: Node) {
        let exits = &self.edit.source.function.blocks[self.blocks[node]].exits;
        let inside = |exit: &Exit| match exit.target {
            Target::Block(next) => self.nodes.get(&next).copied(),
            _ => None,
        };
        let next: Vec<Option<Node>> = exits.iter().map(inside).collect();
        let stays: FxHashSet<usize> = (0..exits.len())
            .filter(|&index| next[index].is_some_and(|next| self.main.contains_key(&next)))
            .collect();
        let last_staying = stays.iter().copied().max();
        // Whether no earlier exit along the main line is chosen.
        let mut unchosen = self.edit.truth(true);
        // While `counts`, a leaving exit still has to be taken out of `alive`.
        let mut counts = self.main.contains_key(&node);
        let mut here = self.selected[&node];
        for (index, exit) in exits.iter().enumerate() {
            let exit = self.edit.exit(exit);
            self.edit.pos = exit.pos;
            let mut condition = self.edit.and(here, exit.guard);
            if stays.contains(&index) || !counts {
                here = self.edit.and_not(here, exit.guard);
            }
            if Some(index) == last_staying {
                // All later exits leave, so they are taken out together.
                (condition, counts) = (unchosen, false);
                let mut later = exits[index + 1..].iter();
                here = self.depart(here, later.all(|it| it.target == Target::Panic));
            } else if stays.contains(&index) {
                condition = self.edit.and(unchosen, exit.guard);
                unchosen = self.edit.and_not(unchosen, exit.guard);
            } else if counts {
                condition = self.depart(condition, exit.target == Target::Panic);
            }
            match next[index] {
                Some(next) => self.edges.entry(next).or_default().push(Edge {
                    from: node,
                    condition,
                    exit,
                }),
                None => self.exits.push(Exit {
                    guard: condition,
                    ..exit
                }),
            }
        }
    }
}
