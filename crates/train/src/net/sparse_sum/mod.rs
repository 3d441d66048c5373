//! The sparse sum, as one differentiable burn operation with a kernel for each kind of device.

#[cfg(feature = "gpu")]
mod cube;
mod flex;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor, Flex};
use burn::tensor::{Int, IntDType, Tensor};

/// For each row of `indices`, the sum of the rows of `table` that it lists. An index outside the table is skipped, so
/// -1 can pad a short list.
///
/// It is what PyTorch calls an embedding bag. The same inputs always give the same bits, in the gradient too.
///
/// ```
/// use burn::tensor::{Device, Int, Tensor};
///
/// let device = Device::flex().autodiff();
/// let table = Tensor::<2>::from_floats([[1.0, 2.0], [10.0, 20.0]], &device);
/// let indices = Tensor::<2, Int>::from_ints([[0, 1], [1, -1]], &device);
/// let sums: Vec<f32> = loa_train::sparse_sum(table, indices).into_data().try_to_vec().unwrap();
/// assert_eq!(sums, [11.0, 22.0, 10.0, 20.0]);
/// ```
pub fn sparse_sum(table: Tensor<2>, indices: Tensor<2, Int>) -> Tensor<2> {
    let indices = indices.cast(IntDType::I32).inner();
    #[cfg(feature = "gpu")]
    if super::launch::is_card(&indices.device()) {
        return record::<burn::backend::Cube>(table.autodiff(), indices);
    }
    record::<Flex>(table.autodiff(), indices)
}

/// What a backend must supply. Tensors are matrices, of `f32` and of `i32`.
trait SparseKernels: Backend {
    fn sum(table: FloatTensor<Self>, indices: IntTensor<Self>) -> FloatTensor<Self>;

    /// The gradient of a table of this many rows, from that of the sums.
    fn spread(upstream: FloatTensor<Self>, indices: IntTensor<Self>, rows: usize) -> FloatTensor<Self>;
}

/// Runs the forward kernel, and enters the backward one in burn's graph.
fn record<B: SparseKernels>(table: Tensor<2>, indices: Tensor<2, Int>) -> Tensor<2>
where
    DispatchTensor: DispatchKindConversion<B> + DispatchKindConversion<Autodiff<B>>,
{
    const SAME_DEVICE: &str = "the table and the indices are on the same device";
    let [rows, _] = table.dims();
    let (table, node) = table.try_into_primitive::<Autodiff<B>>().expect(SAME_DEVICE).into_parts();
    let indices = indices.try_into_primitive::<B>().expect(SAME_DEVICE);
    let sums = B::sum(table, indices.clone());
    let prepared = <Spread as Backward<B, 1>>::prepare::<NoCheckpointing>(Spread, [node]);
    Tensor::from_primitive::<Autodiff<B>>(match prepared.compute_bound().stateful() {
        OpsKind::Tracked(prepared) => prepared.finish((indices, rows), sums),
        OpsKind::UnTracked(prepared) => prepared.finish(sums),
    })
}

#[derive(Debug)]
struct Spread;

impl<B: SparseKernels> Backward<B, 1> for Spread {
    type State = (IntTensor<B>, usize);

    fn backward(self, ops: Ops<Self::State, 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let upstream = gradients.consume::<B>(&ops.node);
        let (indices, rows) = ops.state;
        if let [Some(table)] = ops.parents {
            gradients.register::<B>(table.id, B::spread(upstream, indices, rows));
        }
    }
}
