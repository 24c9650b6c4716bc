//! Runs the module with wasmtime's fuel on, which counts its instructions. wasmtime-provider cannot,
//! so this is a waPC host of its own.

use std::{path::Path, sync::Arc};

use pod_credentials_policy::Reply;
use podcreds::{engine::SharedHost, module::answer};
use wasmtime_provider::{
    wasmtime::{Caller, Config, Engine, InstancePre, Linker, Module, Store},
    wasmtime_wasi::{HostMonotonicClock, WasiCtxBuilder, p1},
};

const OPERATION: &[u8] = b"validate";

pub struct Meter(InstancePre<Call>);

pub struct Cost {
    pub instructions: u64,
    /// Linear memory never shrinks, so its last size is its peak.
    pub memory: usize,
    pub reply: Reply,
}

struct Call {
    wasi: p1::WasiP1Ctx,
    host: SharedHost,
    payload: Arc<[u8]>,
    /// The host's last answer or error, and in the end the guest's.
    buffer: Vec<u8>,
}

/// So that a busy machine cannot make the module give up on its look-ups.
struct StoppedClock;

impl HostMonotonicClock for StoppedClock {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}

type Guest<'a> = Caller<'a, Call>;

fn span<'a>(guest: &'a mut Guest, start: u32, length: usize) -> &'a mut [u8] {
    let memory = guest.get_export("memory").unwrap().into_memory().unwrap();
    &mut memory.data_mut(guest)[start as usize..][..length]
}

fn write(guest: &mut Guest, start: u32, bytes: &[u8]) {
    span(guest, start, bytes.len()).copy_from_slice(bytes);
}

fn link(linker: &mut Linker<Call>) -> wasmtime_provider::wasmtime::Result<()> {
    p1::add_to_linker_sync(linker, |call| &mut call.wasi)?;
    linker.func_wrap(
        "wapc",
        "__guest_request",
        |mut guest: Guest, operation: u32, start: u32| {
            let payload = guest.data().payload.clone();
            write(&mut guest, operation, OPERATION);
            write(&mut guest, start, &payload);
        },
    )?;
    for name in ["__guest_response", "__guest_error"] {
        linker.func_wrap("wapc", name, |mut guest: Guest, start: u32, length: u32| {
            guest.data_mut().buffer = span(&mut guest, start, length as usize).to_vec();
        })?;
    }
    linker.func_wrap(
        "wapc",
        "__host_call",
        |mut guest: Guest, _: u32, _: u32, a: u32, b: u32, c: u32, d: u32, e: u32, f: u32| {
            let [namespace, operation, body] = [(a, b), (c, d), (e, f)].map(|(start, length)| {
                String::from_utf8_lossy(span(&mut guest, start, length as usize)).into_owned()
            });
            let result = answer(&*guest.data().host, &namespace, &operation, body.as_bytes());
            let succeeded = u32::from(result.is_ok());
            guest.data_mut().buffer = result.unwrap_or_else(|error| error.to_string().into_bytes());
            succeeded
        },
    )?;
    for name in ["__host_response", "__host_error"] {
        linker.func_wrap("wapc", &format!("{name}_len"), |guest: Guest| {
            guest.data().buffer.len() as u32
        })?;
        linker.func_wrap("wapc", name, |mut guest: Guest, start: u32| {
            let bytes = std::mem::take(&mut guest.data_mut().buffer);
            write(&mut guest, start, &bytes);
        })?;
    }
    linker.func_wrap("wapc", "__console_log", |_: u32, _: u32| {}).map(drop)
}

impl Meter {
    pub fn load(module: &Path) -> Self {
        let engine = Engine::new(Config::new().consume_fuel(true)).unwrap();
        let mut linker = Linker::new(&engine);
        link(&mut linker).unwrap();
        Meter(linker.instantiate_pre(&Module::from_file(&engine, module).unwrap()).unwrap())
    }

    /// From the start of a new instance to its reply.
    pub fn run(&self, payload: &[u8], host: SharedHost) -> Cost {
        const FUEL: u64 = 1 << 40;
        let wasi = WasiCtxBuilder::new().monotonic_clock(StoppedClock).build_p1();
        let call = Call { wasi, host, payload: payload.into(), buffer: Vec::new() };
        let mut store = Store::new(self.0.module().engine(), call);
        store.set_fuel(FUEL).unwrap();
        let instance = self.0.instantiate(&mut store).unwrap();
        let init = instance.get_typed_func::<(), ()>(&mut store, "wapc_init").unwrap();
        init.call(&mut store, ()).unwrap();
        let entry = instance.get_typed_func::<(u32, u32), u32>(&mut store, "__guest_call").unwrap();
        entry.call(&mut store, (OPERATION.len() as u32, payload.len() as u32)).unwrap();
        Cost {
            instructions: FUEL - store.get_fuel().unwrap(),
            memory: instance.get_memory(&mut store, "memory").unwrap().data_size(&store),
            reply: serde_json::from_slice(&store.data().buffer).unwrap(),
        }
    }
}
