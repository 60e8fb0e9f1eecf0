#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Slidebox
{
    /// <summary>Where a call that does not block ends. Use it again each tick.</summary>
    public abstract unsafe class Reply
    {
        // The field keeps the delegate, and so its address, alive.
        private static readonly OnReply Handler = End;
        internal static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(Handler);

        private GCHandle _self;
        private Method? _method;
        private byte[]? _rows, _results;
        private int _resultBytes;
        private SlideboxException? _error;

        private protected Reply()
        {
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void OnReply(IntPtr context, IntPtr result, ClientError* error);

        /// <summary>The call has begun, and has not ended.</summary>
        public bool IsPending => _self.IsAllocated;

        /// <summary>The call has ended, well or not, and can be read.</summary>
        public bool IsDone => _method != null && !IsPending;

        /// <summary>The number of the call's rows.</summary>
        public int Count { get; private set; }

        /// <summary>Takes all its memory now, since the callback must not throw.</summary>
        internal IntPtr Begin(Method method, ReadOnlySpan<byte> rows, int count, int resultBytes)
        {
            if (IsPending)
            {
                throw new InvalidOperationException("The reply's last call has not ended.");
            }
            _method = null;
            _resultBytes = checked(count * resultBytes);
            Method.Reuse(ref _results, _resultBytes);
            rows.CopyTo(Method.Reuse(ref _rows, rows.Length));
            (_method, Count, _error, _self) = (method, count, null, GCHandle.Alloc(this));
            return GCHandle.ToIntPtr(_self);
        }

        /// <summary>Undoes <see cref="Begin"/>, for a call that could not be sent.</summary>
        internal void Abandon()
        {
            _self.Free();
            _method = null;
        }

        private protected void CopyTo(Span<byte> results)
        {
            if (!IsDone)
            {
                throw new InvalidOperationException("No call has ended in this reply.");
            }
            if (_error == null || _error.BadRows.Count > 0)
            {
                _results.AsSpan(0, _resultBytes).CopyTo(results);
            }
            if (_error != null)
            {
                throw _error;
            }
        }

        [MonoPInvokeCallback(typeof(OnReply))]
        private static void End(IntPtr context, IntPtr result, ClientError* error)
        {
            var reply = (Reply)GCHandle.FromIntPtr(context).Target!;
            fixed (byte* rows = reply._rows, results = reply._results)
            {
                reply._error = result == IntPtr.Zero
                    ? ClientError.ToException(error)
                    : reply._method!.Read(result, rows, results, reply.Count);
            }
            reply._self.Free();
        }

        /// <summary>Unity's IL2CPP lets C call only methods with such an attribute.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => _ = type;
        }
    }

    /// <inheritdoc/>
    public sealed class Reply<TResult> : Reply where TResult : unmanaged
    {
        /// <summary>Copies the results or throws, just as the call that blocks would.</summary>
        public void Read(Span<TResult> results)
        {
            Method.CheckRoom(Count, results.Length);
            CopyTo(MemoryMarshal.AsBytes(results.Slice(0, Count)));
        }
    }
}
