//! A crate's own asynchronous ops name their waits too, be those its own or built in.

use super::{assert_refused, compiled, show};
use crate::support::keep;
use nvvm_ops::{ErrorKind, TmemAccess, kernel::*};

mod own {
    nvvm_ops::opdefs! {
        include "nvvm/tmem.ops";

        op finish {
            operand pending?[1..=4]: any;
            result ready = pending;
            effects volatile;
            lower asm "// finish";
        }

        op refetch {
            operand last: any;
            result value = last;
            effects volatile, async(finish);
            lower asm "// refetch {value}";
        }

        op fetch {
            result value: i32;
            effects volatile, async(finish);
            lower asm "mov.u32 {value}, %clock;";
        }

        op peek {
            result value: i32;
            effects volatile, async(tcgen05.wait);
            lower asm "mov.u32 {value}, %clock_hi;";
        }
    }
}

use own::prelude::*;

#[test]
fn each_result_is_released_by_its_own_wait_and_by_no_other() {
    let all = compiled("sm_100a", |b, (out, ..)| {
        let (fetched, peeked) = (b.fetch().start()?, b.peek().start()?);
        keep(b, b.finish().release(fetched)?, out);
        show(b, b.tcgen05_wait(TmemAccess::Load).release(peeked)?, out)
    });
    for ptx in all {
        let places =
            [ptx.find("// finish"), ptx.find("st.volatile"), ptx.find("tcgen05.wait"), ptx.rfind("st.volatile")];
        assert!(places[0].is_some() && places.is_sorted(), "{ptx}");
    }
    let message = "`refetch` cannot release a value that is pending on `tcgen05.wait`";
    assert_refused(ErrorKind::Argument, message, |b, _| b.refetch(b.peek().start()?).start().map(drop));
}
