#![no_std]
#![feature(abi_gpu_kernel, stdarch_amdgpu)]

use core::arch::amdgpu;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    amdgpu::endpgm()
}

/// For workgroups of 64 work-items.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn saxpy(x: *const f32, y: *mut f32, a: f32, n: u32) {
    let (x, y) = unsafe { (core::slice::from_raw_parts(x, n as usize), core::slice::from_raw_parts_mut(y, n as usize)) };
    let i = (amdgpu::workgroup_id_x() * 64 + amdgpu::workitem_id_x()) as usize;
    if let Some(y) = y.get_mut(i) {
        *y += a * x[i];
    }
}
