//! The function's signature, as far as the generated items repeat it.

use crate::built::Built;
use crate::invocation::Invocation;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, Ident, Pat, ReturnType, Signature, Type, Visibility, WhereClause};

/// A function's header.
pub struct Header {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// The name under which the user's crate knows `hls-runtime`.
    pub runtime: Ident,
}

/// Reads up to the body, which an editor may hand over half written.
impl Parse for Header {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let header = Self {
            attributes: input.call(Attribute::parse_outer)?,
            visibility: input.parse()?,
            signature: input.parse()?,
            runtime: format_ident!("{}", Invocation::current().runtime_name()),
        };
        input.parse::<TokenStream>()?;
        Ok(header)
    }
}

impl Header {
    /// Without the arguments that `#[cfg]` removes; rustc leaves that to the attribute.
    pub fn configured(mut self, built: &Built) -> Self {
        let mut present = built.arguments.lines().peekable();
        let all = self.names().into_iter().zip(self.signature.inputs);
        let kept = all.filter(|(name, argument)| {
            let is_next = |next: &&str| !is_conditional(argument) || name.unraw() == next;
            present.next_if(is_next).is_some()
        });
        self.signature.inputs = kept.map(|(_, argument)| argument).collect();
        self
    }

    pub fn hw(&self) -> Ident {
        let function = &self.signature.ident;
        let span = Span::call_site().located_at(function.span());
        format_ident!("{}_hw", function.unraw(), span = span)
    }

    /// The arguments' own names where they have one, for editors and documentation.
    pub fn names(&self) -> Vec<Ident> {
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
    pub fn likely_ports(&self) -> BTreeSet<String> {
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

    pub fn types(&self) -> Vec<&Type> {
        let types = self.signature.inputs.iter().map(|argument| match argument {
            FnArg::Typed(typed) => &*typed.ty,
            FnArg::Receiver(receiver) => &*receiver.ty,
        });
        types.collect()
    }

    pub fn result(&self) -> TokenStream {
        match &self.signature.output {
            ReturnType::Type(_, ty) => match **ty {
                Type::Never(_) | Type::ImplTrait(_) => quote!(::core::convert::Infallible),
                _ => quote!(#ty),
            },
            ReturnType::Default => quote!(()),
        }
    }

    pub fn bounds(&self) -> Option<&WhereClause> {
        self.signature.generics.where_clause.as_ref()
    }
}

fn is_conditional(argument: &FnArg) -> bool {
    let is_cfg = |attribute: &Attribute| attribute.path().is_ident("cfg");
    matches!(argument, FnArg::Typed(typed) if typed.attrs.iter().any(is_cfg))
}
