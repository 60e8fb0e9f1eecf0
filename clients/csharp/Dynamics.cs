#nullable enable
using System;

namespace Slidebox
{
    /// <summary>
    /// A tick's bodies and poses, prepared once for any number of a world's calls. Threads may
    /// share it between updates.
    /// </summary>
    public sealed unsafe class Dynamics : IDisposable
    {
        public Dynamics(World world)
        {
            Error error;
            Status status =
                Native.sb_dynamics_create(world.Handle, null, 0, null, 0, out var handle, &error);
            Error.Check(status, &error);
            handle.Hold(world.Handle);
            (World, Handle) = (world, handle);
        }

        internal World World { get; }

        internal DynamicsHandle Handle { get; }

        /// <summary>Replaces them with copies of these. After a failure there are none.</summary>
        public void Update(ReadOnlySpan<BodyRow> bodies, ReadOnlySpan<PoseRow> poses)
        {
            Error error;
            fixed (BodyRow* firstBody = bodies)
            fixed (PoseRow* firstPose = poses)
            {
                Status status = Native.sb_dynamics_update(Handle, firstBody, (nuint)bodies.Length,
                    firstPose, (nuint)poses.Length, &error);
                Error.Check(status, &error);
            }
        }

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>Keeps the dynamics, if any, from being freed while rows point to them.</summary>
    internal readonly ref struct DynamicsLoan
    {
        private readonly DynamicsHandle? _handle;

        public DynamicsLoan(World world, Dynamics? dynamics)
        {
            if (dynamics != null && dynamics.World != world)
            {
                throw new ArgumentException("They were made for another world.", nameof(dynamics));
            }
            bool held = false;
            _handle = dynamics?.Handle;
            _handle?.DangerousAddRef(ref held);
        }

        public IntPtr Address => _handle?.DangerousGetHandle() ?? IntPtr.Zero;

        public void Dispose() => _handle?.DangerousRelease();
    }
}
