//! Keeps a word beside the index that a loop chooses, as in `if a[j] < a[best] { best = j }`.
//!
//! The next index is always one whose word this iteration has, so no load need wait for the choice.

use super::{Edit, Source, Step};
use crate::analysis::{Affine, Loop};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, Op, Value};

/// The deepest nest of choices that is looked through.
const DEPTH: u32 = 4;

/// The word that the next iteration wants, among this one's loads.
enum Next {
    Load(Value),
    Choice(Value, Box<[Next; 2]>),
}

struct Follower {
    block: Block,
    load: Value,
    mem: Mem,
    address: Affine,
    next: Next,
}

pub fn follow(source: &Source) -> Option<Step> {
    let function = &source.function;
    let loops = source
        .loops
        .all()
        .filter(|around| source.is_one_block(around));
    let irregular = |around: &&Loop| {
        let mut accesses = function.blocks[around.header]
            .body
            .iter()
            .filter_map(|&v| function.def(v).access());
        accesses.any(|(_, address, _)| !source.is_regular(around, address))
    };
    let loops: Vec<&Loop> = loops.filter(irregular).collect();
    loops.first()?;
    let mut edit = Edit::new(source, Some(source.ranges()));
    let found: Vec<Follower> = loops
        .iter()
        .filter_map(|around| find(&mut edit, around))
        .collect();
    found.first()?;
    edit.ranges = None;
    for follower in &found {
        let (width, name) = (
            function.width(follower.load),
            &function.memories[follower.mem].name,
        );
        edit.pos = function.values[follower.load].pos;
        let word = edit.param(follower.block, width, format!("{name}_word"));
        edit.replace(follower.load, word);
    }
    edit.rewrite(|_, value, _| {
        found
            .iter()
            .any(|follower| follower.load == value)
            .then_some(value)
    });
    found
        .iter()
        .for_each(|follower| follower.hand_on(&mut edit));
    let mut witness = edit.witness();
    for follower in found {
        let read = Expr::Read(follower.mem, 0, Box::new(follower.address.expr(function)));
        let cut = witness
            .cuts
            .iter_mut()
            .find(|cut| cut.before == follower.block)?;
        cut.holds.push(Expr::binary(
            Op::Eq,
            1,
            Expr::Value(edit.now(follower.load)),
            read,
        ));
    }
    Some(edit.finish_with(witness, true))
}

fn find(edit: &mut Edit<'_>, around: &Loop) -> Option<Follower> {
    let (source, block) = (edit.source, around.header);
    let (function, data) = (&source.function, &source.function.blocks[block]);
    edit.block = block;
    data.body.iter().find_map(|&load| {
        let (mem, address, _) = function.def(load).access()?;
        let memory = &function.memories[mem];
        let sum = edit.affine(address);
        let mut own = sum
            .terms
            .iter()
            .filter(|term| source.cfg.home[term.0] == Some(block));
        let &(index, factor) = own.next().filter(|_| own.next().is_none())?;
        let (_, next) = source
            .incoming(block, index)
            .find(|&(from, _)| from == block)?;
        let mut loads = Vec::new();
        for &other in &data.body {
            if let Some((_, address, guard)) = function
                .def(other)
                .access()
                .filter(|access| access.0 == mem)
            {
                let inside = edit.range(address).unsigned_bounds().1 < memory.words.into();
                (inside && function.width(other) > 0 && function.as_const(guard) == Some(1))
                    .then_some(())?;
                loads.push((other, edit.affine(address)));
            }
        }
        let loaded_at = |leaf: Value| {
            let mut wanted = sum.clone();
            wanted.add_term(index, factor.wrapping_neg());
            wanted.add_times(
                &Affine::at_width(function, leaf, sum.width, &|v| edit.range(v)),
                factor,
            );
            loads
                .iter()
                .find(|(_, address)| *address == wanted)
                .map(|&(load, _)| load)
        };
        let next = chosen(source, next, DEPTH, &loaded_at)
            .filter(|next| matches!(next, Next::Choice(..)))?;
        (memory.lanes.len() == 1).then(|| Follower {
            block,
            load,
            mem,
            address: sum.clone(),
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
        for &(from, exit) in &edit.source.cfg.entries[self.block] {
            let word = if from == self.block {
                edit.block = from;
                edit.forget_shared();
                self.next.build(edit)
            } else {
                let (address, guard) = (
                    edit.sum_on_exit(&self.address, from, exit),
                    edit.truth(true),
                );
                edit.append(
                    Def::Load {
                        mem: self.mem,
                        lane: 0,
                        address,
                        guard,
                    },
                    edit.width(self.load),
                )
            };
            edit.function.blocks[from].exits[exit].args.push(word);
            match from == self.block {
                true => edit.function.blocks[from].body.append(&mut edit.body),
                false => edit.put_on_exit(from, (from, exit)),
            }
        }
    }
}
