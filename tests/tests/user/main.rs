//! What users see: each test builds a package of its own with cargo.

mod adoption;
mod cache;
mod editor;
mod errors;
mod files;
mod generated_test;
