#nullable enable
using System;

namespace Slidebox
{
    internal interface IRow
    {
        void SetDynamics(IntPtr dynamics);
    }

    internal unsafe delegate Status RunRow(
        WorldHandle world, void* row, ScratchHandle scratch, void* result);

    internal unsafe delegate Status RunRows(
        WorldHandle world, void* rows, nuint count, ScratchHandle scratch, void* results);

    internal unsafe delegate Field ListRows(void* rows, nuint count);

    internal unsafe delegate byte ReadResults(
        IntPtr result, void* results, nuint count, ClientError* error);

    /// <summary>The functions of C that serve one method.</summary>
    internal abstract class Method
    {
        private readonly ReadResults _read;

        protected Method(string name, RunRow run, RunRows? batch, ListRows list, ReadResults read)
        {
            (Name, Run, RunBatch, List, _read) = (Utf8.Keep(name), run, batch, list, read);
            IsMove = name == "move";
        }

        public IntPtr Name { get; }

        public RunRow Run { get; }

        /// <summary>The core's faster way for many rows, if it has one.</summary>
        public RunRows? RunBatch { get; }

        public ListRows List { get; }

        /// <summary>Its outputs are chosen, and its results completed, from its rows.</summary>
        public bool IsMove { get; }

        /// <summary>Copies a server's result, and gives its error, if any.</summary>
        public unsafe SlideboxException? Read(IntPtr result, void* rows, void* results, int count)
        {
            ClientError error;
            byte served = IsMove
                ? Native.sb_read_moves_of(result, rows, results, (nuint)count, &error)
                : _read(result, results, (nuint)count, &error);
            if (served != 0)
            {
                return null;
            }
            int[] badRows = new int[error.BadRows];
            for (int row = 0, found = 0; found < badRows.Length; row++)
            {
                if (Native.sb_row_failed(result, (nuint)row, null) != 0)
                {
                    badRows[found++] = row;
                }
            }
            return ClientError.ToException(&error, badRows);
        }

        public static void CheckRoom(int rows, int results)
        {
            if (results < rows)
            {
                throw new ArgumentException(
                    $"{rows} rows have room for only {results} results.");
            }
        }

        /// <summary>The start of an array, which is replaced if it is too short.</summary>
        public static Span<T> Reuse<T>(ref T[]? array, int length)
        {
            if (array == null || array.Length < length)
            {
                array = new T[Math.Max(length, 2 * (array?.Length ?? 0))];
            }
            return array.AsSpan(0, length);
        }
    }

    internal sealed class Method<TRow, TResult> : Method
    {
        public Method(string name, RunRow run, RunRows? batch, ListRows list, ReadResults read)
            : base(name, run, batch, list, read)
        {
        }
    }
}
