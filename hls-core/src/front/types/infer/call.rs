//! Calls of functions, constructors and values, and the checking of their arguments.

use super::written::bare;
use super::{Hint, Infer};
use crate::front::tree::*;
use crate::front::ty::holds;
use crate::front::types::Res;

impl Infer<'_, '_> {
    pub(super) fn call(&mut self, written: &syn::ExprCall, hint: Hint) -> Res<Expr> {
        let callee = self.expr(&written.func, None);
        let arguments = self.listed(&written.args)?;
        let signature = self.known(&callee.ty).and_then(|ty| {
            self.signature(&ty)
                .ok_or_else(|| self.invalid(format!("`{}` can't be called", self.show(&ty))))
        });
        let signature = signature.inspect_err(|_| self.look_into(&arguments))?;
        let (args, result) = self.arguments(&signature, 0, &arguments, hint)?;
        let (ExprKind::Tuple(_), TyKind::FnDef(def, generic)) = (&callee.kind, callee.ty.kind())
        else {
            return Ok(self.node(ExprKind::CallPtr(Box::new(callee), args), result));
        };
        Ok(match self.types.constructor(*def) {
            Some((_, variant)) => self.construct(&result, variant, args),
            None => self.node(
                ExprKind::Call(Instance::item(*def, generic.clone()), args),
                result,
            ),
        })
    }

    /// Looks for further errors in the arguments of a call that has failed.
    pub(super) fn look_into(&mut self, arguments: &[&syn::Expr]) {
        let before = self.solver.errors.len();
        for argument in arguments {
            self.expr(argument, None);
        }
        let found = self.solver.errors.split_off(before);
        self.solver
            .errors
            .extend(found.into_iter().filter(|error| !error.invalid_rust));
    }

    /// The arguments after the first `skipped`, and the type of the result.
    pub(super) fn arguments(
        &mut self,
        signature: &Ty,
        skipped: usize,
        written: &[&syn::Expr],
        hint: Hint,
    ) -> Res<(Vec<Expr>, Ty)> {
        let (params, result) = signature.as_signature().ok_or_else(Vec::new)?;
        let params = &params[skipped..];
        if params.len() != written.len() {
            return Err(self.invalid(format!("this call needs {} arguments", params.len())));
        }
        let hints = self.param_hints(params, result, hint);
        let mut args: Vec<Option<Expr>> = vec![None; params.len()];
        // Closures come last, since the other arguments may tell the types of their parameters.
        for closures in [false, true] {
            for (at, argument) in written.iter().enumerate() {
                if matches!(bare(argument), syn::Expr::Closure(_)) == closures {
                    args[at] = Some(self.argument(argument, &params[at], &hints[at]));
                }
            }
        }
        Ok((args.into_iter().flatten().collect(), result.clone()))
    }

    /// What the parameters would be if the result had the type that is hoped for.
    fn param_hints(&mut self, params: &[Ty], result: &Ty, hint: Hint) -> Vec<Ty> {
        let Some(hint) = hint
            .filter(|_| result.holds(holds::VAR))
            .and_then(|hint| self.firm(Some(hint)))
        else {
            return params.to_vec();
        };
        self.solver.probe(|solver| {
            solver.table.unify(result, &hint);
            params
                .iter()
                .map(|param| solver.table.resolve(param))
                .collect()
        })
    }

    fn argument(&mut self, written: &syn::Expr, param: &Ty, hint: &Ty) -> Expr {
        let mut argument = self.expr(written, Some(hint));
        if hint != param
            && let Some(hint) = self.firm(Some(hint))
        {
            self.try_coerce(&mut argument, &hint);
        }
        self.coerce(&mut argument, param);
        argument
    }
}
