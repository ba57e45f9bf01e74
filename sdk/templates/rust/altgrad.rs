//! The signal level of altgrad's plugin.h, which has each field's contract. A struct may end
//! before the header's does: append the fields that you need.
#![allow(dead_code)]

use std::ffi::{c_char, c_void, CStr, CString};
use std::mem::size_of;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

pub const TRANSPOSE_A: u32 = 1;
pub const TRANSPOSE_B: u32 = 2;

pub enum Error {
    /// A service failed with this status, and the host holds the reason.
    Host(u32),
    Message(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// An option whose value is a number above a bound.
pub struct Real {
    pub name: &'static CStr,
    pub help: &'static CStr,
    pub default: f64,
    pub above: f64,
}

pub trait SignalRule<'a>: Sized {
    const ID: &'static CStr;
    const SUMMARY: &'static CStr;
    const OPTIONS: &'static [Real];

    /// `options` has a value for each of OPTIONS, in order.
    fn new(host: &'a Host, net: &'a Network, options: &[f64]) -> Result<Self>;
    fn signal(&mut self, batch: &Batch, layer: usize, out: &Tensor) -> Result<()>;
}

#[repr(C)]
pub struct Tensor {
    struct_size: u32,
    dtype: u32,
    pub rows: u64,
    pub cols: u64,
    /// Element (r, c) is at r + c * rows. Null for weights and state.
    pub data: *mut f32,
    storage: *mut c_void,
}

#[repr(C)]
pub struct Layer {
    struct_size: u32,
    kind: u32,
    pub inputs: u64,
    pub outputs: u64,
    weights: *const Tensor,
}

impl Layer {
    pub fn weights(&self) -> &Tensor {
        unsafe { &*self.weights }
    }
}

#[repr(C)]
pub struct Network {
    struct_size: u32,
    layer_count: u32,
    layers: *const *const Layer,
}

impl Network {
    pub fn layers(&self) -> &[&Layer] {
        unsafe { std::slice::from_raw_parts(self.layers.cast(), self.layer_count as usize) }
    }
}

#[repr(C)]
struct RawBatch {
    struct_size: u32,
    scale: f32,
    samples: u64,
    step: u64,
    epoch: u64,
    targets: *const Tensor,
    labels: *const i32,
    activations: *const *const Tensor,
    errors: *const *const Tensor,
}

pub struct Batch<'a> {
    pub targets: &'a Tensor,
    activations: &'a [Option<&'a Tensor>],
    errors: &'a [Option<&'a Tensor>],
}

impl Batch<'_> {
    pub fn input(&self, layer: usize) -> &Tensor {
        self.activations[layer].expect("the signal level is shown every activation")
    }

    /// The error at a later layer's Z. The last layer's is the output error.
    pub fn error(&self, layer: usize) -> &Tensor {
        self.errors[layer].expect("only later layers have their error yet")
    }
}

type Text = *const c_char;
type Unbound = *const c_void;

#[repr(C)]
pub struct Host {
    struct_size: u32,
    version_minor: u32,
    context: *mut c_void,
    set_error: unsafe extern "C" fn(&Host, Text),
    log: Unbound,
    metric: Unbound,
    progress: Unbound,
    state: unsafe extern "C" fn(&Host, Text, u32, u64, u64, &mut *const Tensor, &mut i32) -> u32,
    map: Unbound,
    random: unsafe extern "C" fn(&Host, Text, u64, u32, f32, f32, &Tensor) -> u32,
    multiply: unsafe extern "C" fn(&Host, &Tensor, &Tensor, &Tensor, u32, f32, f32) -> u32,
}

fn text(words: &str) -> CString {
    CString::new(words.replace('\0', " ")).unwrap_or_default()
}

fn require(status: u32) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(Error::Host(status)),
    }
}

impl Host {
    /// An f32 matrix that the host saves, and whether it is new: of zeros.
    pub fn state(&self, name: &str, rows: u64, cols: u64) -> Result<(&Tensor, bool)> {
        let (name, mut held, mut new) = (text(name), null(), 0);
        require(unsafe { (self.state)(self, name.as_ptr(), 0, rows, cols, &mut held, &mut new) })?;
        Ok((unsafe { &*held }, new != 0))
    }

    pub fn uniform(&self, stream: &str, low: f32, high: f32, out: &Tensor) -> Result<()> {
        require(unsafe { (self.random)(self, text(stream).as_ptr(), 0, 0, low, high, out) })
    }

    /// out = a b, where `flags` may transpose either.
    pub fn multiply(&self, out: &Tensor, a: &Tensor, b: &Tensor, flags: u32) -> Result<()> {
        require(unsafe { (self.multiply)(self, out, a, b, flags, 1.0, 0.0) })
    }

    /// Turns an error or a panic, which must not cross the boundary, into a status.
    fn guard(&self, action: impl FnOnce() -> Result<()>) -> u32 {
        let reason = match catch_unwind(AssertUnwindSafe(action)) {
            Ok(Ok(())) => return 0,
            Ok(Err(Error::Host(status))) => return status,
            Ok(Err(Error::Message(message))) => message,
            Err(_) => "it panicked".to_string(),
        };
        unsafe { (self.set_error)(self, text(&reason).as_ptr()) };
        1
    }
}

#[repr(C)]
struct Value {
    number: f64,
    text: Text,
}

#[repr(C)]
struct RawOption {
    struct_size: u32,
    kind: u32,
    name: Text,
    help: Text,
    default_value: Value,
    min: f64,
    max: f64,
    choices: *const Text,
    bounds: u32,
}

#[repr(C)]
struct Trainer {
    struct_size: u32,
    level: u32,
    id: Text,
    summary: Text,
    options: *const *const RawOption,
    option_count: u32,
    create: unsafe extern "C" fn(*const Host, *const Network, *const Value, *mut Handle) -> u32,
    destroy: unsafe extern "C" fn(Handle),
    signal: unsafe extern "C" fn(Handle, &RawBatch, u32, &Tensor) -> u32,
}

#[repr(C)]
pub struct Plugin {
    struct_size: u32,
    version_major: u32,
    version_minor: u32,
    needs_minor: u32,
    version: Text,
    trainers: *const *const Trainer,
    trainer_count: u32,
}

// Never changed once made.
unsafe impl Send for Plugin {}
unsafe impl Sync for Plugin {}

type Handle = *mut c_void;

struct Instance<'a, R> {
    host: &'a Host,
    layers: usize,
    rule: R,
}

unsafe extern "C" fn create<'a, R: SignalRule<'a>>(
    host: *const Host,
    net: *const Network,
    values: *const Value,
    out: *mut Handle,
) -> u32 {
    let (host, net): (&'a Host, &'a Network) = (&*host, &*net);
    *out = null_mut();
    host.guard(|| {
        let numbers = (0..R::OPTIONS.len()).map(|index| (*values.add(index)).number);
        let rule = R::new(host, net, &numbers.collect::<Vec<_>>())?;
        let layers = net.layers().len();
        *out = Box::into_raw(Box::new(Instance { host, layers, rule })).cast();
        Ok(())
    })
}

unsafe extern "C" fn destroy<'a, R: SignalRule<'a>>(handle: Handle) {
    drop(Box::from_raw(handle.cast::<Instance<R>>()));
}

unsafe extern "C" fn signal<'a, R: SignalRule<'a>>(
    handle: Handle,
    raw: &RawBatch,
    layer: u32,
    out: &Tensor,
) -> u32 {
    let Instance { host, layers, rule } = &mut *handle.cast::<Instance<R>>();
    let batch = Batch {
        targets: &*raw.targets,
        activations: std::slice::from_raw_parts(raw.activations.cast(), *layers + 1),
        errors: std::slice::from_raw_parts(raw.errors.cast(), *layers),
    };
    host.guard(|| rule.signal(&batch, layer as usize, out))
}

/// Descriptors live as long as the library.
fn for_good<T>(value: T) -> *const T {
    Box::into_raw(Box::new(value))
}

fn describe_option(option: &Real) -> *const RawOption {
    for_good(RawOption {
        struct_size: size_of::<RawOption>() as u32,
        kind: 2, // AG_OPTION_REAL
        name: option.name.as_ptr(),
        help: option.help.as_ptr(),
        default_value: Value {
            number: option.default,
            text: null(),
        },
        min: option.above,
        max: 0.0,
        choices: null(),
        bounds: 1 | 4, // AG_HAS_MIN | AG_EXCLUDES_MIN
    })
}

/// What ag_plugin_v1 returns, for a library of one rule.
pub fn describe<'a, R: SignalRule<'a>>() -> *const Plugin {
    static PLUGIN: OnceLock<Plugin> = OnceLock::new();
    PLUGIN.get_or_init(|| {
        let options: Vec<_> = R::OPTIONS.iter().map(describe_option).collect();
        let trainer = for_good(Trainer {
            struct_size: size_of::<Trainer>() as u32,
            level: 0, // AG_LEVEL_SIGNAL
            id: R::ID.as_ptr(),
            summary: R::SUMMARY.as_ptr(),
            option_count: options.len() as u32,
            options: options.leak().as_ptr(),
            create: create::<R>,
            destroy: destroy::<R>,
            signal: signal::<R>,
        });
        Plugin {
            struct_size: size_of::<Plugin>() as u32,
            version_major: 1,
            version_minor: 0,
            needs_minor: 0,
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            trainers: for_good(trainer),
            trainer_count: 1,
        }
    })
}
