//! The items that stand beside the function: its `_hw` type and its test.

use crate::built::{Built, register_name};
use crate::compile::Compiled;
use crate::relevant::Home;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::{FnArg, Ident, Pat, ReturnType, Signature, Type, Visibility};

/// A function's header.
pub struct Header {
    pub visibility: Visibility,
    pub signature: Signature,
    /// The name under which the user's crate knows `hls-runtime`.
    pub runtime: Ident,
}

/// What the public items are defined as.
struct Bodies {
    verilog: TokenStream,
    report: TokenStream,
    max_cycles: TokenStream,
    storage_bits: TokenStream,
    /// The name and value of each address constant.
    registers: Vec<(String, TokenStream)>,
    /// For the simulator, the model and the timed model: a `Result<Run<_>, Error>`.
    calls: [TokenStream; 3],
}

impl Header {
    /// Without the arguments that `#[cfg]` removes; rustc leaves that to the attribute.
    pub fn configured(mut self, built: &Built) -> Self {
        let mut present = built.arguments.lines().peekable();
        let all = self.names().into_iter().zip(self.signature.inputs);
        let kept = all.filter(|(name, argument)| {
            let conditional = matches!(argument, FnArg::Typed(it) if it.attrs.iter().any(|it| it.path().is_ident("cfg")));
            present.next_if(|next| !conditional || name.unraw() == next).is_some()
        });
        self.signature.inputs = kept.map(|(_, argument)| argument).collect();
        self
    }

    /// The items of a function that was compiled.
    pub fn hardware(&self, compiled: &Compiled) -> TokenStream {
        let (built, folder) = (&compiled.built, compiled.folder.as_deref());
        let (hw, runtime, names) = (self.hw(), &self.runtime, self.names());
        let engine = |name| quote!(Self::__call(::#runtime::generated::Engine::#name, #(#names),*));
        let region = |line: &str| {
            let (name, numbers) = line.split_once(' ')?;
            let numbers = numbers.split(' ').map(code);
            let fields = [quote!(offset), quote!(bits), quote!(words)];
            Some((
                name.into(),
                quote!(::#runtime::axi_lite::Region { #(#fields: #numbers),* }),
            ))
        };
        let public = self.public(Bodies {
            verilog: quote!(Self::__VERILOG),
            report: quote!(Self::__REPORT),
            max_cycles: quote!(Self::__MAX_CYCLES),
            storage_bits: quote!(Self::__STORAGE_BITS),
            registers: built.registers.lines().filter_map(region).collect(),
            calls: [quote!(Simulator), quote!(Model), quote!(Timed)].map(engine),
        });
        let (verilog, report) = (
            Literal::string(&built.verilog),
            Literal::string(&built.report),
        );
        let (constants, confirmations) = (code(&built.constants), code(&built.confirmations));
        let module = code(
            &built
                .module
                .replace("::hls_runtime::", &format!("::{runtime}::")),
        );
        let (function, lints) = (&self.signature.ident, lints());
        let file = |suffix: &str| {
            let path = folder?.join(format!("{}{suffix}", function.unraw()));
            path.to_str().map(Literal::string)
        };
        // Cargo builds again when an included file or a variable that was read has changed.
        let watched = [file(".v"), file(".html")].into_iter().flatten();
        let private = self.private(built, file("_tb.v"));
        let test = format_ident!("{}_hw_cosim", function.unraw(), span = Span::call_site());
        let test = (compiled.home == Home::Module).then_some(quote! {
            #[cfg(test)]
            #[::core::prelude::v1::test]
            #[allow(non_snake_case)]
            fn #test() {
                #hw::__TEST.run();
            }
        });
        quote! {
            #public
            #lints
            const _: () = {
                #(let _ = ::core::include_bytes!(#watched);)*
                let _ = ::core::option_env!("HLS_OUT_DIR");
                let _ = #function;
                #confirmations
                mod __hls {
                    pub const VERILOG: &str = #verilog;
                    ::#runtime::with_std! {
                        pub use ::#runtime::{self as rt, generated::*};
                        #module
                    }
                }
                impl #hw {
                    const __VERILOG: &'static ::core::primitive::str = __hls::VERILOG;
                    const __REPORT: &'static ::core::primitive::str = #report;
                    #constants
                }
                ::#runtime::with_std! { #private }
            };
            ::#runtime::with_std! { #test }
        }
    }

    /// The same public items with nothing behind them, so that uses of them still type-check.
    pub fn stand_in(&self, axi_lite: bool) -> TokenStream {
        let (runtime, result, function) = (&self.runtime, self.result(), &self.signature.ident);
        let run = quote!(::core::result::Result<::#runtime::Run<#result>, ::#runtime::Error>);
        let names = self.names();
        let call = quote!({
            let _ = (#(#names,)*);
            let __run: #run = ::core::panic!("no hardware was made");
            __run
        });
        let nowhere = quote!(::#runtime::axi_lite::Region { offset: 0, bits: 0, words: 0 });
        let ports = self.likely_ports().into_iter().filter(|_| axi_lite);
        let public = self.public(Bodies {
            verilog: quote!(""),
            report: quote!(""),
            max_cycles: quote!(::core::option::Option::Some(0)),
            storage_bits: quote!(0),
            registers: ports
                .map(|port| (register_name(&port), nowhere.clone()))
                .collect(),
            calls: [call.clone(), call.clone(), call],
        });
        let lints = lints();
        quote! {
            #public
            #lints
            const _: () = { use #function as _; };
        }
    }

    fn public(&self, bodies: Bodies) -> TokenStream {
        let (hw, runtime, visibility) = (self.hw(), &self.runtime, &self.visibility);
        let (generics, bounds) = (
            &self.signature.generics,
            &self.signature.generics.where_clause,
        );
        let (names, types, result, lints) = (self.names(), self.types(), self.result(), lints());
        let header = quote!(#generics(#(#names: #types),*));
        let run = quote!(::#runtime::Run<#result>);
        let about = format!("The hardware of `{}`.", self.signature.ident.unraw());
        let Bodies {
            verilog,
            report,
            max_cycles,
            storage_bits,
            registers,
            calls: [simulate, model, timed],
        } = bodies;
        let (registers, regions): (Vec<_>, Vec<_>) = registers.into_iter().unzip();
        let registers = registers.iter().map(|name| format_ident!("{name}"));
        quote! {
            #[doc = #about]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #lints
            #visibility enum #hw {}

            #lints
            impl #hw {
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
                    #visibility const #registers: ::#runtime::axi_lite::Region = #regions;
                )*
            }

            ::#runtime::with_std! {
                #lints
                impl #hw {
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
    }

    /// The conversions. They are `#[inline]` or constant, so that rustc makes machine
    /// code only for those that are used.
    fn private(&self, built: &Built, testbench: Option<Literal>) -> TokenStream {
        let (hw, types, result) = (self.hw(), self.types(), self.result());
        let (generics, bounds) = (
            &self.signature.generics,
            &self.signature.generics.where_clause,
        );
        let names: Vec<Ident> = (0..types.len()).map(|n| format_ident!("__a{n}")).collect();
        let [pack, unpack, test] = [&built.pack, &built.unpack, &built.test].map(|text| code(text));
        let testbench = testbench.map_or(quote!(None), |path| quote!(Some(#path)));
        quote! {
            impl #hw {
                #[inline]
                fn __pack #generics(#(#names: &#types),*) -> __hls::Value #bounds {
                    #pack
                }

                #[inline]
                fn __call #generics(__engine: __hls::Engine, #(#names: #types),*)
                    -> ::core::result::Result<__hls::rt::Run<#result>, __hls::rt::Error> #bounds
                {
                    let __arguments = Self::__pack(#(&#names),*);
                    let __run = __hls::DESIGN.call(__engine, &__arguments)?;
                    let __v = &__run.result;
                    let __result = { #unpack };
                    ::core::result::Result::Ok(__hls::rt::Run {
                        result: __result,
                        cycles: __run.cycles,
                    })
                }

                #[cfg(test)]
                const __TEST: __hls::Test = __hls::Test {
                    #test
                    design: __hls::DESIGN,
                    debug_assertions: ::core::cfg!(debug_assertions),
                    overflow: || ::core::hint::black_box(255) + 1,
                    testbench: ::core::option::Option::#testbench,
                };
            }
        }
    }

    fn hw(&self) -> Ident {
        let function = &self.signature.ident;
        let span = Span::call_site().located_at(function.span());
        format_ident!("{}_hw", function.unraw(), span = span)
    }

    /// The arguments' own names where they have one, for editors and documentation.
    fn names(&self) -> Vec<Ident> {
        let name = |(n, argument): (usize, &FnArg)| {
            if let FnArg::Typed(typed) = argument
                && let Pat::Ident(plain) = &*typed.pat
            {
                return plain.ident.clone();
            }
            format_ident!("__a{n}")
        };
        self.signature.inputs.iter().enumerate().map(name).collect()
    }

    /// The ports and RAMs that the signature suggests before its types are resolved.
    fn likely_ports(&self) -> BTreeSet<String> {
        let mut ports = BTreeSet::from(["ap_return".into(), "ap_panic".into()]);
        for (name, ty) in self.names().iter().zip(self.types()) {
            let name = name.unraw().to_string().to_lowercase();
            if matches!(ty, Type::Reference(it) if it.mutability.is_some()) {
                ports.extend([format!("{name}_i"), format!("{name}_o")]);
            }
            ports.insert(name.trim_end_matches('_').into());
        }
        ports
    }

    fn types(&self) -> Vec<&Type> {
        let types = self.signature.inputs.iter().map(|argument| match argument {
            FnArg::Typed(typed) => &*typed.ty,
            FnArg::Receiver(receiver) => &*receiver.ty,
        });
        types.collect()
    }

    fn result(&self) -> TokenStream {
        match &self.signature.output {
            ReturnType::Type(_, ty) => match **ty {
                Type::Never(_) | Type::ImplTrait(_) => quote!(::core::convert::Infallible),
                _ => quote!(#ty),
            },
            ReturnType::Default => quote!(()),
        }
    }
}

/// Lints that would blame the user for generated code. No more are named than fire, because an
/// `allow` is an error where the user has a `forbid`.
fn lints() -> TokenStream {
    quote! {
        #[allow(
            deprecated, non_snake_case, private_interfaces, unreachable_code, unreachable_pub,
            unused_braces, unused_parens, unused_qualifications, clippy::all, clippy::pedantic,
            clippy::nursery, clippy::exhaustive_enums, clippy::integer_division,
            clippy::missing_asserts_for_indexing, clippy::pub_use
        )]
    }
}

/// Uses rustc's lexer, which is optimised even where this crate is not.
fn code(text: &str) -> TokenStream {
    match text.parse::<proc_macro::TokenStream>() {
        Ok(tokens) => tokens.into(),
        Err(_) => {
            quote!(::core::compile_error!("internal error in hls: it generated invalid Rust");)
        }
    }
}
