#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Slidebox
{
    /// <summary>
    /// An array that never moves, for the lists that a row points to: its inputs, its legs and the
    /// objects that are off. It is kept until it is disposed, after which no such row may be used.
    /// </summary>
    public sealed class PinnedArray<T> : IDisposable where T : unmanaged
    {
        private readonly T[] _items;
        private GCHandle _pin;

        public PinnedArray(int length)
        {
            _items = new T[length];
            _pin = GCHandle.Alloc(_items, GCHandleType.Pinned);
        }

        public int Length => _items.Length;

        public ref T this[int index] => ref _items[index];

        public Span<T> Span => _items;

        public static implicit operator PinnedSlice<T>(PinnedArray<T> all) =>
            all.Slice(0, all.Length);

        public unsafe PinnedSlice<T> Slice(int start, int length)
        {
            if (!_pin.IsAllocated)
            {
                throw new ObjectDisposedException(nameof(PinnedArray<T>));
            }
            length = Span.Slice(start, length).Length; // It checks the range.
            return new PinnedSlice<T>((IntPtr)((T*)_pin.AddrOfPinnedObject() + start), length);
        }

        public void Dispose()
        {
            if (_pin.IsAllocated)
            {
                _pin.Free();
            }
        }
    }

    /// <summary>A part of a <see cref="PinnedArray{T}"/>. The default is unset.</summary>
    public readonly struct PinnedSlice<T> where T : unmanaged
    {
        internal readonly IntPtr Address;

        internal PinnedSlice(IntPtr address, int length) => (Address, Length) = (address, length);

        public int Length { get; }

        public unsafe Span<T> Span => new((void*)Address, Length);
    }
}
