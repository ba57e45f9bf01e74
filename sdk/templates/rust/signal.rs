//! Direct feedback alignment, to start from: the output error reaches each hidden layer through a
//! fixed random matrix. The host does the rest of the step. Samples are columns.
mod altgrad;

use altgrad::{Batch, Host, Network, Plugin, Real, Result, SignalRule, Tensor};
use std::ffi::CStr;

struct Rule<'a> {
    host: &'a Host,
    feedback: Vec<&'a Tensor>, // B for each hidden layer: the host holds and saves them
    last: usize,
}

impl<'a> SignalRule<'a> for Rule<'a> {
    const ID: &'static CStr = c"@NAME@";
    const SUMMARY: &'static CStr = c"The output error, through a fixed random matrix";
    const OPTIONS: &'static [Real] = &[Real {
        name: c"gain",
        help: c"Scale of the feedback weights",
        default: 1.0,
        above: 0.0,
    }];

    fn new(host: &'a Host, net: &'a Network, options: &[f64]) -> Result<Self> {
        let last = net.layers().len() - 1;
        let outputs = net.layers()[last].outputs;
        let mut feedback = Vec::new();
        for (index, layer) in net.layers()[..last].iter().enumerate() {
            let name = format!("feedback.{index}");
            let (matrix, is_new) = host.state(&name, layer.outputs, outputs)?;
            // A resumed run gets the saved matrix back.
            if is_new {
                let bound = (options[0] * (6.0 / (layer.outputs + outputs) as f64).sqrt()) as f32;
                host.uniform(&name, -bound, bound, matrix)?;
            }
            feedback.push(matrix);
        }
        Ok(Rule {
            host,
            feedback,
            last,
        })
    }

    /// The error at a hidden layer, before f': out (width x samples) = B E
    fn signal(&mut self, batch: &Batch, layer: usize, out: &Tensor) -> Result<()> {
        self.host
            .multiply(out, self.feedback[layer], batch.error(self.last), 0)
    }
}

#[no_mangle]
pub extern "C" fn ag_plugin_v1() -> *const Plugin {
    altgrad::describe::<Rule>()
}
