#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Slidebox
{
    /// <summary>C's text, which ends with a zero.</summary>
    internal static unsafe class Utf8
    {
        private const int MaxStackBytes = 1024;

        public static string Read(void* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>A copy that lasts until <c>Marshal.FreeCoTaskMem</c>.</summary>
        public static IntPtr Keep(string text) => Marshal.StringToCoTaskMemUTF8(Checked(text));

        /// <summary>The room that <see cref="Write"/> needs, small enough for the stack.</summary>
        public static int SizeOf(string? name)
        {
            int size = Encoding.UTF8.GetByteCount(Checked(name ?? "")) + 1;
            return size <= MaxStackBytes
                ? size
                : throw new ArgumentException($"A name is longer than {MaxStackBytes - 1} bytes.");
        }

        public static byte* Write(string? name, byte* room, int size)
        {
            room[Encoding.UTF8.GetBytes(name.AsSpan(), new Span<byte>(room, size))] = 0;
            return name == null ? null : room;
        }

        private static string Checked(string text) => text.Contains('\0')
            ? throw new ArgumentException("Text holds a zero character, where C would end it.")
            : text;
    }
}
