mod inline {
    nvvm_ops::opdefs! {
        op no_effects {
            result value: i32;
            lower asm "mov.u32 {value}, %pm0;";
        }

        op contradiction {
            result value: i32;
            effects pure, volatile;
            lower asm "mov.u32 {valeu}, %pm0;";
        }

        op syntax {
            reslt value: i32;
        }
    }
}

mod missing_include {
    nvvm_ops::opdefs! { include "nvvm/cor.ops"; }
}

fn main() {}
