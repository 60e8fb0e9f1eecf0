#nullable enable
#pragma warning disable CS0282 // C never sees a CallOptions, so its layout is free.
using System;

namespace Slidebox
{
    /// <summary>What a call to a server gives beside its rows. All of it is optional.</summary>
    public ref partial struct CallOptions
    {
        /// <summary>The world's name, unless the server has only one.</summary>
        public string? World { get; set; }

        /// <summary>Pins the call to one version of the world.</summary>
        public string? Hash { get; set; }

        /// <summary>This long after the server has read the call, it stops work on it.</summary>
        public double? DeadlineMs { get; set; }
    }

    /// <summary>Gathers a call's fields on the stack, and makes the call.</summary>
    internal unsafe ref struct CallBuilder
    {
        // The world, its hash, the deadline, the rows and the outputs, and what goes beside them.
        private const int MaxFields = 5 + CallOptions.BesideCount;

        private static readonly IntPtr WorldName = Utf8.Keep("world");
        private static readonly IntPtr HashName = Utf8.Keep("hash");
        private static readonly IntPtr DeadlineName = Utf8.Keep("deadline_ms");

        public ClientHandle Client;
        public IntPtr MethodName;

        /// <summary>With the rows, unless the call is no batch.</summary>
        public Method? Method;
        public void* Rows;
        public int RowCount;

        /// <summary>Unless it is zero, the call does not block, and ends in this reply.</summary>
        public IntPtr Reply;

        private Field* _fields;
        private nuint _count;
        private bool _hasDynamics;
        private IntPtr _result;

        /// <summary>Gives the result of a call that blocks.</summary>
        public IntPtr Make(CallOptions options)
        {
            int worldSize = Utf8.SizeOf(options.World);
            int hashSize = Utf8.SizeOf(options.Hash);
            byte* world = stackalloc byte[worldSize];
            byte* hash = stackalloc byte[hashSize];
            Field* fields = stackalloc Field[MaxFields];
            _fields = fields;
            Add(Native.sb_text_field(WorldName, Utf8.Write(options.World, world, worldSize)));
            Add(Native.sb_text_field(HashName, Utf8.Write(options.Hash, hash, hashSize)));
            if (options.DeadlineMs is double deadline)
            {
                Add(Native.sb_number_field(DeadlineName, deadline));
            }
            options.AddBesideAndFinish(ref this);
            return _result;
        }

        public void AddBeside(Field field)
        {
            _hasDynamics = true;
            Add(field);
        }

        public void Finish()
        {
            OutputNames outputs;
            if (Method != null)
            {
                Add(Method.List(Rows, (nuint)RowCount));
                if (Method.IsMove)
                {
                    Add(Native.sb_move_outputs(Rows, (nuint)RowCount, _hasDynamics, &outputs));
                }
            }
            ClientError error;
            bool made;
            if (Reply == IntPtr.Zero)
            {
                _result = Native.sb_client_call(Client, MethodName, _fields, _count, &error);
                made = _result != IntPtr.Zero;
            }
            else
            {
                made = Native.sb_client_send(Client, MethodName, _fields, _count,
                    Slidebox.Reply.Callback, Reply, &error) != 0;
            }
            if (!made)
            {
                throw ClientError.ToException(&error);
            }
        }

        private void Add(Field field) => _fields[_count++] = field;
    }
}
