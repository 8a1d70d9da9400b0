//! Paths: how they part at a branch, and how their values merge where they meet.
//!
//! A path that jumps forward waits as an [`Edge`] until the evaluator reaches its [`Join`].

use super::slots::Slots;
use super::template::{Arguments, Widen, fill};
use super::{Evaluator, Pos, Res, Stop, Val, Wire};
use crate::ir::{Block, Target};

/// A point that paths may jump forward to.
#[derive(Clone, Copy)]
pub struct Join {
    id: u32,
    /// No earlier pending edge leads here.
    first: usize,
    /// The slots from here on are out of scope.
    height: usize,
}

impl Join {
    /// Whether temporaries end at the jump.
    pub fn ends_scope(self) -> bool {
        self.height != usize::MAX
    }
}

pub struct Edge {
    join: u32,
    pub block: Block,
    pub slots: Slots,
    value: Val,
    pos: Pos,
}

impl Edge {
    /// The variant or truth value that the edge is known to bring.
    fn case(&self) -> Option<u128> {
        match &self.value {
            Val::Enum(value) => value.tag.known(),
            Val::Bits(Wire::Const(bit, 1)) => Some(*bit),
            _ => None,
        }
    }
}

/// Turns control going elsewhere into `None`.
pub fn reached<T>(result: Res<T>) -> Res<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Diverged) => Ok(None),
        Err(failure) => Err(failure),
    }
}

impl Evaluator<'_> {
    /// A join at which slots that are yet to be made stay in scope.
    pub(super) fn open_join(&mut self) -> Join {
        self.joins += 1;
        Join {
            id: self.joins,
            first: self.pending.len(),
            height: usize::MAX,
        }
    }

    /// A join at which only the slots that exist now are in scope.
    pub(super) fn join(&mut self) -> Join {
        let join = self.open_join();
        self.scoped(join)
    }

    /// The same join, for jumps that drop all slots made from now on.
    pub(super) fn scoped(&self, mut join: Join) -> Join {
        if self.slots.len() < join.height {
            join.height = self.slots.len();
        }
        join
    }

    fn wait(&mut self, to: Join, block: Block, mut slots: Slots, mut value: Val) {
        if slots.len() > to.height {
            slots.truncate(to.height);
            // The slots are about to be used again, so a reference to one would read something else.
            if value.refers_from(to.height) {
                value = value.without_references_from(to.height);
            }
        }
        self.pending.push(Edge {
            join: to.id,
            block,
            slots,
            value,
            pos: self.build.pos,
        });
    }

    /// Ends the current path.
    pub(super) fn jump(&mut self, to: Join, value: Val) -> Stop {
        let slots = std::mem::take(&mut self.slots);
        self.wait(to, self.build.block, slots, value);
        Stop::Diverged
    }

    /// Jumps with `value`, if the path got as far as having one.
    pub(super) fn deliver(&mut self, to: Join, value: Res<Val>) -> Res<()> {
        match value {
            Ok(value) => drop(self.jump(to, value)),
            Err(Stop::Diverged) => {}
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    /// Goes on where `condition` holds, and jumps where it does not.
    pub(super) fn require(&mut self, condition: Wire, otherwise: Join) -> Res<()> {
        match self.build.settled(condition) {
            Wire::Const(1, _) => Ok(()),
            Wire::Const(..) => Err(self.jump(otherwise, Val::Unit)),
            _ => {
                let (yes, no) = self.build.branch(condition);
                self.wait(otherwise, no, self.slots.clone(), Val::Unit);
                self.build.block = yes;
                Ok(())
            }
        }
    }

    pub(super) fn panic(&mut self, message: &str) -> Stop {
        if self.in_const {
            return self.invalid(&format!("panics at compile time: {message}"));
        }
        self.build.panic(self.build.block, message, self.debug_only);
        Stop::Diverged
    }

    /// Panics unless `holds`.
    pub(super) fn check(&mut self, holds: Wire, message: &str) -> Res<()> {
        match self.build.settled(holds) {
            Wire::Const(1, _) => Ok(()),
            Wire::Const(..) => Err(self.panic(message)),
            _ => {
                let (yes, no) = self.build.branch(holds);
                self.build.panic(no, message, self.debug_only);
                self.build.block = yes;
                Ok(())
            }
        }
    }

    pub(super) fn take_edges(&mut self, join: Join) -> Vec<Edge> {
        let arriving = |edge: &mut Edge| edge.join == join.id;
        self.pending.extract_if(join.first.., arriving).collect()
    }

    /// Goes on from a join, with the value that was brought there.
    pub(super) fn land(&mut self, join: Join) -> Res<Val> {
        if self.pending.len() == join.first {
            return Err(Stop::Diverged);
        }
        if self.pending.len() == join.first + 1
            && self.pending[join.first].join == join.id
            && let Some(edge) = self.pending.pop()
        {
            return Ok(self.follow(edge));
        }
        let edges = self.take_edges(join);
        self.merge(edges)
    }

    /// Goes on from a join once for each variant or truth value that is known to arrive, and once
    /// for the rest, so that a test of it that follows needs no hardware.
    pub(super) fn land_by_case(
        &mut self,
        join: Join,
        then: &mut dyn FnMut(&mut Self, Val) -> Res<()>,
    ) -> Res<()> {
        let mut edges = self.take_edges(join);
        while let Some(case) = edges.first().map(Edge::case) {
            let alike = edges.extract_if(.., |edge| edge.case() == case).collect();
            let value = self.merge(alike)?;
            reached(then(self, value))?;
        }
        Ok(())
    }

    pub(super) fn follow(&mut self, edge: Edge) -> Val {
        self.build.block = edge.block;
        self.slots = edge.slots;
        edge.value
    }

    pub(super) fn merge(&mut self, mut edges: Vec<Edge>) -> Res<Val> {
        if edges.len() < 2 {
            return Ok(self.follow(edges.pop().ok_or(Stop::Diverged)?));
        }
        let height = edges.iter().map(|edge| edge.slots.len()).min().unwrap_or(0);
        let mut changed = Vec::new();
        for edge in &mut edges {
            edge.slots.truncate(height);
            edge.slots.push(edge.value.clone());
        }
        for edge in &edges[1..] {
            edges[0].slots.differences(&edge.slots, &mut changed);
        }
        changed.sort_unstable();
        changed.dedup();
        let gather = |edge: &Edge| {
            let values = changed.iter().map(|&slot| edge.slots.get(slot).clone());
            Val::record(values.collect())
        };
        let values: Vec<Val> = edges.iter().map(gather).collect();
        let mut template = values[0].clone();
        for value in &values[1..] {
            template = self.widen(&template, value, Widen::Exactly)?;
        }
        let mut args = vec![Vec::new(); edges.len()];
        for ((edge, value), args) in edges.iter_mut().zip(&values).zip(&mut args) {
            self.build.block = edge.block;
            self.conform(&template, value, args)?;
            edge.block = self.build.block;
        }
        let merged = self.connect(&edges, &template, &args);
        self.slots = edges.swap_remove(0).slots;
        for (index, &slot) in changed.iter().enumerate() {
            let value = merged.part(index);
            self.name_slot(slot, value);
            self.slots.set(slot, value.clone());
        }
        let value = self.slots.set(height, Val::Undefined);
        self.slots.truncate(height);
        Ok(value)
    }

    /// Brings the edges' blocks together, and fills the template there.
    fn connect(&mut self, edges: &[Edge], template: &Val, args: &[Arguments]) -> Val {
        let mut columns = 0..;
        let mut next = || columns.next().unwrap_or(0);
        if let [a, b] = edges
            && let Some(condition) = self.build.undo_branch(a.block, b.block)
        {
            return fill(template, &mut |width| {
                let column = next();
                self.either(condition, (args[0][column], args[1][column]), width)
            });
        }
        let block = self.build.new_join(edges.iter().map(|edge| edge.block));
        let mut passed = vec![Vec::new(); edges.len()];
        let merged = fill(template, &mut |width| {
            let column = next();
            let zero = Wire::Const(0, width);
            let mut given = args.iter().filter_map(|args| args[column]);
            let first = given.next().unwrap_or(zero);
            if given.all(|wire| wire == first) && self.build.available(first, block) {
                return first;
            }
            let given: Vec<Wire> = args.iter().map(|a| a[column].unwrap_or(zero)).collect();
            for (passed, &wire) in passed.iter_mut().zip(&given) {
                passed.push(wire);
            }
            self.build.join_param(block, width, &given)
        });
        let pos = self.build.pos;
        for (edge, passed) in edges.iter().zip(&passed) {
            self.build.pos = edge.pos;
            self.build.leave(edge.block, Target::Block(block), passed);
        }
        (self.build.block, self.build.pos) = (block, pos);
        merged
    }

    /// Runs `case` for the one of `labels` that `selector` equals, given its position.
    pub(super) fn switch(
        &mut self,
        selector: Wire,
        labels: &[usize],
        case: &mut dyn FnMut(&mut Self, usize) -> Res<Val>,
    ) -> Res<Val> {
        let out = self.join();
        for (position, &label) in labels.iter().enumerate() {
            let next = self.join();
            let chosen = match position + 1 == labels.len() {
                true => Wire::TRUE,
                false => self.is(selector, label),
            };
            let value = self.require(chosen, next);
            let value = value.and_then(|()| case(self, position));
            self.deliver(out, value)?;
            if reached(self.land(next))?.is_none() {
                break;
            }
        }
        self.land(out)
    }

    /// Whether `wire` is `number`.
    pub(super) fn is(&mut self, wire: Wire, number: usize) -> Wire {
        let number = Wire::new(number as u128, wire.width());
        self.build.equal(wire, number)
    }
}
