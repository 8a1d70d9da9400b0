//! Keeps a word beside the index that a loop chooses, as in `if a[j] < a[best] { best = j }`.
//!
//! The next index is always one whose word this iteration has, so no load need wait for the choice.

use super::{Edit, Source, Step};
use crate::analysis::{Access, Affine, Loop};
use crate::check::Expr;
use crate::ir::{Def, Op, Value};

/// The deepest nest of choices that is looked through.
const DEPTH: u32 = 4;

/// The word that the next iteration wants, among this one's loads.
enum Next {
    Load(Value),
    Choice(Value, Box<[Next; 2]>),
}

struct Follower {
    load: Access,
    address: Affine,
    next: Next,
}

pub fn follow(source: &Source) -> Option<Step> {
    let function = &source.function;
    let irregular = |around: &&Loop| {
        (source.accesses_in(around)).any(|it| !source.is_regular(around, it.address))
    };
    let loops = source.one_block_loops().filter(irregular);
    let found: Vec<Follower> = loops.filter_map(|around| find(source, around)).collect();
    found.first()?;
    let mut edit = Edit::new(source, None);
    for Follower { load, .. } in &found {
        let name = format!("{}_word", function.memories[load.mem].name);
        edit.pos = function.values[load.value].pos;
        let word = edit.param(load.block, function.width(load.value), name);
        edit.replace(load.value, word);
    }
    edit.rewrite(|edit, value, _| (edit.now(value) != value).then_some(value));
    for follower in &found {
        follower.hand_on(&mut edit);
    }
    let mut witness = edit.witness();
    for Follower { load, address, .. } in found {
        let word = Expr::Value(edit.now(load.value));
        let cut = source.cut_in(&mut witness, load.block);
        cut.holds
            .push(word.equals(Expr::word(load.mem, address.expr(function))));
    }
    Some(edit.finish_with(witness, true))
}

fn find(source: &Source, around: &Loop) -> Option<Follower> {
    let (function, block) = (&source.function, around.header);
    let range = |value| source.ranges().at(function, value, block);
    let affine = |access: &Access| Affine::of(function, access.address, &range);
    let is_plain_load = |&it: &Access| {
        !it.is_store && function.as_const(it.guard) == Some(1) && source.is_in_range(it)
    };
    let mut tables = function.accesses_by_memory(&[block]);
    tables.retain(|&mem, all| {
        function.memories[mem].lanes.len() == 1 && all.iter().all(is_plain_load)
    });
    source.accesses_in(around).find_map(|load| {
        let (loads, address) = (tables.get(&load.mem)?, affine(&load));
        let mut own = (address.terms.iter()).filter(|term| source.cfg.home[term.0] == Some(block));
        let &(index, factor) = own.next().filter(|_| own.next().is_none())?;
        let (_, next) = source.incoming(block, index).find(|it| it.0 == block)?;
        let loaded_at = |leaf: Value| {
            let mut wanted = address.clone();
            let leaf = Affine::at_width(function, leaf, address.width, &range);
            wanted.substitute((index, factor), &leaf);
            Some(loads.iter().find(|it| affine(it) == wanted)?.value)
        };
        let next = chosen(source, next, DEPTH, &loaded_at)?;
        matches!(next, Next::Choice(..)).then_some(Follower {
            load,
            address,
            next,
        })
    })
}

fn chosen(
    source: &Source,
    index: Value,
    depth: u32,
    loaded_at: &dyn Fn(Value) -> Option<Value>,
) -> Option<Next> {
    match (loaded_at(index), source.function.def(index)) {
        (Some(load), _) => Some(Next::Load(load)),
        (None, Def::Op(Op::Mux, parts)) => {
            let arm = |at: usize| chosen(source, parts[at], depth.checked_sub(1)?, loaded_at);
            Some(Next::Choice(parts[0], Box::new([arm(1)?, arm(2)?])))
        }
        _ => None,
    }
}

impl Next {
    fn build(&self, edit: &mut Edit<'_>) -> Value {
        match self {
            Next::Load(load) => edit.now(*load),
            Next::Choice(condition, arms) => {
                let (then, otherwise) = (arms[0].build(edit), arms[1].build(edit));
                edit.mux(edit.now(*condition), then, otherwise)
            }
        }
    }
}

impl Follower {
    /// Gives the word its value on every way into the loop.
    fn hand_on(&self, edit: &mut Edit<'_>) {
        for &(from, exit) in &edit.source.cfg.entries[self.load.block] {
            if from == self.load.block {
                edit.block = from;
                edit.forget_shared();
                let word = self.next.build(edit);
                edit.pass(from, exit, [word]);
            } else {
                let address = edit.sum_on_exit(&self.address, from, exit);
                let word = edit.load(self.load.mem, address);
                edit.function.blocks[from].exits[exit].args.push(word);
                edit.put_on_exit(from, (from, exit));
            }
        }
    }
}
