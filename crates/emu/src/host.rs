//! The runtime's services: `printf` and `assert` through host calls or a buffer, and memory for `malloc`.
//!
//! The layouts are those that ROCm's device libraries use. A wave that makes a host call pushes a packet onto a
//! stack and sleeps until the host has served it, so the host looks whenever a wave sleeps.

use rustc_hash::FxHashMap;
use wavec_base::Result;
use wavec_elf::CodeObject;
use wavec_launch::{Access, Memory};

use crate::fault::{Step, memory_fault, unsupported};
use crate::lanes::lanes_of;
use crate::printf;

/// A power of two, and more than the waves that run at a time.
const PACKETS: u64 = 256;
/// The fields of the host-call buffer that the host reads, after pointers to the headers, payloads and doorbell.
const READY_STACK: u64 = 32;
/// The next packet, the active lanes, the service and the control word.
const HEADER_BYTES: u64 = 24;
const LANE_PAYLOAD_BYTES: u64 = 64;
const PRINTF_SERVICE: u64 = 2;
const MEMORY_SERVICE: u64 = 3;
const PRINTF_BUFFER_BYTES: usize = 1 << 20;
const HEAP_BYTES: usize = 128 << 10;
/// The allocator finds a block's slab by clearing the low bits of its address.
const SLAB_ALIGNMENT: u64 = 2 << 20;
const MAX_ALLOCATED_BYTES: u64 = 1 << 30;

#[derive(Clone, Default)]
pub struct Host {
    /// What the kernel has printed and the machine has yet to pass on.
    pub output: Vec<u8>,
    host_calls: Option<HostCalls>,
    printf_buffer: Option<u64>,
    /// The metadata's format strings, each after its id and its arguments' sizes.
    formats: Vec<String>,
    /// The words of the messages that have begun and not ended.
    messages: FxHashMap<u64, Vec<u64>>,
    message_count: u64,
    allocated: u64,
}

#[derive(Clone, Copy)]
struct HostCalls {
    buffer: u64,
    headers: u64,
    payloads: u64,
}

fn bytes_of(words: impl IntoIterator<Item = u64>) -> Vec<u8> {
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

fn read<const N: usize>(memory: &Memory, address: u64) -> Step<[u64; N]> {
    let words = memory.read(address, N * 8).map_err(memory_fault)?.as_chunks().0;
    Ok(std::array::from_fn(|index| u64::from_le_bytes(words[index])))
}

fn write(memory: &mut Memory, address: u64, word: u64) -> Step {
    memory.write(address, 8).map_err(memory_fault)?.copy_from_slice(&word.to_le_bytes());
    Ok(())
}

impl Host {
    /// The value of a hidden argument that points to a service, which is set up here.
    pub fn provide(&mut self, kind: &str, code_object: &CodeObject, memory: &mut Memory) -> Result<Option<u64>> {
        let mut allocate = |name, bytes| memory.allocate(name, bytes, Access::ReadWrite);
        Ok(Some(match kind {
            "hidden_hostcall_buffer" => {
                // A stack's links are a packet's index under a tag. The tag keeps packet 0 from being null.
                let links = (0..PACKETS).flat_map(|index| [if index == 0 { 0 } else { PACKETS + index - 1 }, 0, 0]);
                let headers = allocate("the host calls' headers", bytes_of(links))?;
                let payloads =
                    allocate("the host calls' payloads", vec![0; (PACKETS * 64 * LANE_PAYLOAD_BYTES) as usize])?;
                let doorbell = allocate("the host calls' doorbell", vec![0; 64])?;
                let buffer = allocate(
                    "the host-call buffer",
                    bytes_of([headers, payloads, doorbell, 2 * PACKETS - 1, 0, PACKETS - 1]),
                )?;
                self.host_calls.insert(HostCalls { buffer, headers, payloads }).buffer
            }
            "hidden_printf_buffer" => {
                let formats = code_object.object.metadata.iter().flat_map(|metadata| metadata.items("amdhsa.printf"));
                self.formats = formats.filter_map(|format| format.as_str().map(str::to_owned)).collect();
                // It starts with the bytes used and the bytes there are.
                let mut bytes = bytes_of([(PRINTF_BUFFER_BYTES as u64) << 32]);
                bytes.resize(8 + PRINTF_BUFFER_BYTES, 0);
                *self.printf_buffer.insert(allocate("the printf buffer", bytes)?)
            }
            "hidden_heap_v1" => allocate("the heap's bookkeeping", vec![0; HEAP_BYTES])?,
            _ => return Ok(None),
        }))
    }

    /// Serves every packet that is ready.
    pub fn serve(&mut self, memory: &mut Memory) -> Step {
        let Some(HostCalls { buffer, headers, payloads }) = self.host_calls else { return Ok(()) };
        let [mut link] = read(memory, buffer + READY_STACK)?;
        write(memory, buffer + READY_STACK, 0)?;
        for _ in 0..PACKETS {
            if link == 0 {
                break;
            }
            let header = headers + link % PACKETS * HEADER_BYTES;
            let [next, lanes, service_and_control] = read(memory, header)?;
            let service = service_and_control & 0xffff_ffff;
            for lane in lanes_of(lanes) {
                let payload = payloads + (link % PACKETS * 64 + lane as u64) * LANE_PAYLOAD_BYTES;
                let reply = match service {
                    PRINTF_SERVICE => self.append_to_message(read(memory, payload)?),
                    MEMORY_SERVICE => self.allocate(read(memory, payload)?, memory),
                    _ => return unsupported(format!("host service {service}")),
                };
                write(memory, payload, reply)?;
            }
            write(memory, header + 16, service)?;
            link = next;
        }
        Ok(())
    }

    /// A packet has up to seven words of a message, after a descriptor: begin, end, a length and the message's id.
    fn append_to_message(&mut self, [mut descriptor, words @ ..]: [u64; 8]) -> u64 {
        if descriptor & 1 != 0 {
            self.message_count += 1;
            descriptor = descriptor & 0xfe | self.message_count << 8;
        }
        self.messages.entry(descriptor >> 8).or_default().extend(&words[..(descriptor >> 5 & 7) as usize]);
        if descriptor & 2 == 0 {
            return descriptor;
        }
        // The first word picks standard output or standard error.
        let message = bytes_of(self.messages.remove(&(descriptor >> 8)).into_iter().flatten().skip(1));
        let before = self.output.len();
        printf::print_message(&message, &mut self.output);
        (self.output.len() - before) as u64
    }

    /// Gives `size` bytes, or null. A request with an address frees it, which needs nothing here.
    fn allocate(&mut self, [address, size]: [u64; 2], memory: &mut Memory) -> u64 {
        if address != 0 || size.saturating_add(self.allocated) > MAX_ALLOCATED_BYTES {
            return 0;
        }
        self.allocated += size + SLAB_ALIGNMENT;
        let region = memory.allocate("the heap", vec![0; (size + SLAB_ALIGNMENT) as usize], Access::ReadWrite);
        region.map_or(0, |base| base.next_multiple_of(SLAB_ALIGNMENT))
    }

    /// Prints what the kernel left in the printf buffer.
    pub fn finish(&mut self, memory: &Memory) {
        if let Some((&[a, b, c, d, ..], records)) =
            self.printf_buffer.and_then(|at| memory.read_up_to(at, usize::MAX).split_first_chunk::<8>())
        {
            let used = (u32::from_le_bytes([a, b, c, d]) as usize).min(records.len());
            printf::print_records(&records[..used], &self.formats, &mut self.output);
        }
    }
}
