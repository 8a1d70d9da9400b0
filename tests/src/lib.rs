//! Shared code of the end-to-end tests.

pub mod cocotb;
pub mod project;
pub mod tools;

/// The examples in the README and the manual run as doctests.
#[cfg(doctest)]
mod pages {
    macro_rules! pages {
        ($($name:ident $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme "README.md",
        axi_lite "docs/axi-lite.md",
        interfaces "docs/interfaces.md",
        language "docs/language.md",
        reference "docs/reference.md",
        report "docs/report.md",
        staging "docs/staging.md",
        tuning "docs/tuning.md",
        tutorial "docs/tutorial.md",
    }
}
