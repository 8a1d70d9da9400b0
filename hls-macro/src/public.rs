//! The `_hw` type as users see it: its constants and functions, with their documentation.

use crate::header::Header;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// What the public items are defined as.
pub struct Bodies {
    pub verilog: TokenStream,
    pub report: TokenStream,
    pub max_cycles: TokenStream,
    pub storage_bits: TokenStream,
    /// The name and value of each address constant.
    pub registers: Vec<(String, TokenStream)>,
    /// For the simulator, the model and the timed model: a `Result<Run<_>, Error>`.
    pub calls: [TokenStream; 3],
}

impl Header {
    pub fn public(&self, bodies: &Bodies) -> TokenStream {
        let (hw, runtime, visibility, lints) =
            (self.hw(), &self.runtime, &self.visibility, lints());
        let about = format!("The hardware of `{}`.", self.signature.ident.unraw());
        let (constants, functions) = (self.constants(bodies), self.functions(bodies));
        quote! {
            #[doc = #about]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #lints
            #visibility enum #hw {}

            #lints
            impl #hw { #constants }

            ::#runtime::with_std! {
                #lints
                impl #hw { #functions }
            }
        }
    }

    fn constants(&self, bodies: &Bodies) -> TokenStream {
        let (runtime, visibility) = (&self.runtime, &self.visibility);
        let Bodies {
            verilog,
            report,
            max_cycles,
            storage_bits,
            registers,
            ..
        } = bodies;
        let names = registers.iter().map(|(name, _)| format_ident!("{name}"));
        let regions = registers.iter().map(|(_, region)| region);
        quote! {
            /// One self-contained Verilog-2005 file.
            #visibility const VERILOG: &'static ::core::primitive::str = #verilog;
            /// Loops, memories, operators and what was proved.
            #visibility const REPORT: &'static ::core::primitive::str = #report;
            /// No call takes more cycles; `None` where no bound was proved.
            #visibility const MAX_CYCLES: ::core::option::Option<::core::primitive::u64> =
                #max_cycles;
            /// All register, RAM and ROM bits inside the module.
            #visibility const STORAGE_BITS: ::core::primitive::u64 = #storage_bits;
            #(
                /// A place in the AXI4-Lite wrapper.
                #visibility const #names: ::#runtime::axi_lite::Region = #regions;
            )*
        }
    }

    fn functions(&self, bodies: &Bodies) -> TokenStream {
        let (runtime, visibility) = (&self.runtime, &self.visibility);
        let (generics, bounds) = (&self.signature.generics, self.bounds());
        let (names, types, result) = (self.names(), self.types(), self.result());
        let header = quote!(#generics(#(#names: #types),*));
        let run = quote!(::#runtime::Run<#result>);
        let [simulate, model, timed] = &bodies.calls;
        quote! {
            /// Runs the Verilog, in the simulator that `HLS_SIM` names.
            ///
            /// # Panics
            /// Where `try_simulate` gives an error.
            #[inline]
            #[track_caller]
            #visibility fn simulate #header -> #run #bounds {
                ::#runtime::generated::finished(#simulate)
            }

            /// Runs the Verilog, in the simulator that `HLS_SIM` names.
            ///
            /// # Errors
            /// If the hardware reports a panic, or runs past `HLS_CYCLE_LIMIT` cycles.
            #[inline]
            #visibility fn try_simulate #header
                -> ::core::result::Result<#run, ::#runtime::Error> #bounds
            {
                #simulate
            }

            /// What the hardware computes, at native speed and the same in every profile.
            ///
            /// # Panics
            /// Where the hardware reports a panic.
            #[inline]
            #[track_caller]
            #visibility fn model #header -> #result #bounds {
                ::#runtime::generated::finished(#model).result
            }

            /// The cycles that this call takes, without simulating it.
            #[inline]
            #[track_caller]
            #visibility fn cycles #header -> ::core::primitive::u64 #bounds {
                ::#runtime::generated::cycles(#timed)
            }
        }
    }
}

/// Lints that would blame the user for generated code. No more are named than fire, because an
/// `allow` is an error where the user has a `forbid`.
pub fn lints() -> TokenStream {
    quote! {
        #[allow(
            deprecated, non_snake_case, private_interfaces, unreachable_code, unreachable_pub,
            unused_braces, unused_parens, unused_qualifications, clippy::all, clippy::pedantic,
            clippy::nursery, clippy::exhaustive_enums, clippy::integer_division,
            clippy::missing_asserts_for_indexing, clippy::pub_use
        )]
    }
}
