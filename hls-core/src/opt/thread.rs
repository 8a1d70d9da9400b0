//! Sends an exit straight to where its constant arguments would lead anyway.
//!
//! This undoes building an enum in one place only to match on it in the next.

use super::copy::copy;
use super::{Source, Step};
use crate::analysis::{Interval, Scope};
use crate::ir::{Block, Target, Value};
use rustc_hash::FxHashMap;

/// The most instructions that stay in the copies made for one exit.
const LEFT_OVER: usize = 4;

/// The most blocks that are copied in all.
const MOST_COPIES: usize = 1000;

/// A join, with the constants among its arguments.
type Context = Option<(Block, Vec<Option<u128>>)>;

pub fn thread_jumps(source: &Source) -> Option<Step> {
    let function = &source.function;
    let mut paths: FxHashMap<Context, Vec<Block>> = FxHashMap::default();
    let mut copies = 0;
    copy(source, |from, context: &Context, exit, to| {
        let path = paths.get(context).map_or(&[][..], Vec::as_slice);
        if path.windows(2).any(|pair| pair == [from, to]) {
            return context.clone();
        }
        let args = &function.blocks[from].exits[exit].args;
        let constants: Vec<Option<u128>> = args.iter().map(|&arg| function.as_const(arg)).collect();
        if source.cfg.is_header(to) || constants.iter().all(Option::is_none) || copies > MOST_COPIES
        {
            return None;
        }
        let context = Some((to, constants.clone()));
        let path = paths
            .entry(context.clone())
            .or_insert_with(|| decided(source, to, &constants));
        copies += path.len();
        context.filter(|_| !path.is_empty())
    })
}

/// The blocks from `join` on whose exits are decided, up to the last that has a choice.
fn decided(source: &Source, join: Block, constants: &[Option<u128>]) -> Vec<Block> {
    let function = &source.function;
    let params = function.blocks[join].params.iter().zip(constants);
    let mut known: FxHashMap<Value, Interval> = params
        .filter_map(|(&param, &bits)| {
            Some((param, Interval::constant(bits?, function.width(param))))
        })
        .collect();
    let lookup = |known: &FxHashMap<Value, Interval>, value: Value| {
        known
            .get(&value)
            .copied()
            .unwrap_or(Interval::full(function.width(value)))
    };
    let (mut path, mut useful, mut left_over) = (vec![join], 0, 0);
    while let Some(data) = path.last().map(|&block| &function.blocks[block]) {
        for &value in &data.body {
            let (def, width) = (function.def(value), function.width(value));
            if def.access().is_some() {
                left_over += LEFT_OVER + 1;
                break;
            }
            let range = Scope::new(function, &|value| lookup(&known, value)).evaluate(def, width);
            left_over += usize::from(range.span > 0);
            known.insert(value, range);
        }
        let outer = |value: Value| lookup(&known, value);
        let guard = |value: Value| Scope::new(function, &outer).get(value).as_const();
        let taken = data.exits.iter().find(|exit| guard(exit.guard) != Some(0));
        let Some(exit) =
            taken.filter(|exit| guard(exit.guard) == Some(1) && left_over <= LEFT_OVER)
        else {
            break;
        };
        if data.exits.len() > 1 {
            useful = path.len();
        }
        match exit.target {
            Target::Block(next) if source.cfg.entries[next].len() == 1 => path.push(next),
            _ => break,
        }
    }
    path.truncate(useful);
    path
}
