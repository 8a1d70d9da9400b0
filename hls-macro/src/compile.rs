//! Runs the compiler for one attribute, or finds its result in the cache, and updates the files.

use crate::built::Built;
use crate::cache::Cache;
use crate::invocation::Invocation;
use crate::output::Output;
use crate::relevant::{self, Home};
use crate::source::{Disk, Site};
use hls_core::Error;
use hls_core::front::{Files, Request};
use proc_macro2::fallback;
use std::path::PathBuf;

/// Why there is no hardware.
pub enum Failure {
    /// With the name that the attribute's file has in the error.
    Refused(Error, Option<String>),
    Associated,
    /// A fault of the surroundings.
    Other(String),
}

pub struct Compiled {
    pub built: Built,
    /// Where its files are.
    pub folder: Option<PathBuf>,
    pub home: Home,
}

pub fn compile(site: &Site) -> Result<Compiled, Failure> {
    let invocation = Invocation::current();
    let (disk, request) = Disk::open(invocation, site).ok_or_else(|| {
        let message = "cannot find the crate's root file on rustc's command line\n\
            help: build with cargo, or with rustc itself";
        Failure::Other(message.into())
    })?;
    let output = Output::open(invocation).map_err(Failure::Other)?;
    // Tokens that the compiler lexes need line numbers, and must not talk to rustc from its thread.
    fallback::force();
    let outcome = hls_core::on_large_stack(|| {
        let home = home(&disk, &request);
        (home != Home::Associated).then(|| (cached(invocation, &disk, &request), home))
    });
    fallback::unforce();
    let (outcome, home) = outcome.ok_or(Failure::Associated)?;
    match outcome {
        Ok(built) => {
            let folder = output.map(|output| output.write(&site.name, &built));
            let folder = folder.transpose().map_err(Failure::Other)?;
            Ok(Compiled {
                built,
                folder,
                home,
            })
        }
        Err(error) => {
            if let (Some(output), Some(path)) = (output, &error.path) {
                output.withdraw(&site.name, path).map_err(Failure::Other)?;
            }
            Err(Failure::Refused(error, request.place.map(|place| place.0)))
        }
    }
}

fn home(disk: &Disk, request: &Request) -> Home {
    request.place.as_ref().map_or(Home::Module, |(file, line)| {
        let items = relevant::items(&disk.read(file).unwrap_or_default());
        relevant::home(&items, *line as usize)
    })
}

fn cached(invocation: &Invocation, disk: &Disk, request: &Request) -> Result<Built, Error> {
    let cache = Cache::open(invocation, disk, request);
    if let Some(built) = cache.as_ref().and_then(Cache::load) {
        return Ok(built);
    }
    disk.forget_paths();
    let design = hls_core::compile(disk, request, &mut |_, _| {})?;
    let mut built = Built::new(&design, &request.name);
    if let Some(cache) = cache {
        cache.store(&disk.paths(), &mut built);
    }
    Ok(built)
}
