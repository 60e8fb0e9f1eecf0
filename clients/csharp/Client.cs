#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Slidebox
{
    /// <summary>Whatever is left null has the C client's default.</summary>
    public sealed class ClientOptions
    {
        /// <summary>More addresses, to try in turn.</summary>
        public IReadOnlyList<string>? Replicas { get; set; }

        /// <summary>By default the variable SLIDEBOX_TOKEN. An empty one sends none.</summary>
        public string? Token { get; set; }

        /// <summary>For each call, with all its resends.</summary>
        public uint? TimeoutMs { get; set; }

        /// <summary>For each address, before the next is tried.</summary>
        public uint? ConnectTimeoutMs { get; set; }

        /// <summary>How often a call is sent again after a dropped connection.</summary>
        public uint? MaxResends { get; set; }

        /// <summary>A longer reply counts as a broken connection.</summary>
        public ulong? MaxReplyBytes { get; set; }

        /// <summary>Send a call that gets "busy" again, until its timeout.</summary>
        public bool? RetryBusy { get; set; }
    }

    /// <summary>A connection to a server. It belongs to one thread at a time.</summary>
    public sealed unsafe partial class Client : IDisposable
    {
        private static readonly IntPtr InfoName = Utf8.Keep("info");
        private static readonly IntPtr ObjectsName = Utf8.Keep("objects");

        private readonly ClientHandle _handle;

        /// <summary>Looks up the host's name. The first call connects.</summary>
        public Client(string address = "127.0.0.1:7450", ClientOptions? options = null)
        {
            options ??= new ClientOptions();
            ConnectionOptions native = Native.sb_default_client_options();
            native.TimeoutMs = options.TimeoutMs ?? native.TimeoutMs;
            native.ConnectTimeoutMs = options.ConnectTimeoutMs ?? native.ConnectTimeoutMs;
            native.MaxResends = options.MaxResends ?? native.MaxResends;
            native.MaxReplyBytes = (nuint)(options.MaxReplyBytes ?? native.MaxReplyBytes);
            native.RetryBusy = Convert.ToByte(options.RetryBusy ?? native.RetryBusy != 0);

            // .NET keeps its own copy of the environment, which C's getenv does not see.
            string token =
                options.Token ?? Environment.GetEnvironmentVariable("SLIDEBOX_TOKEN") ?? "";
            string[] texts = new[] { token, address }
                .Concat(options.Replicas ?? Array.Empty<string>()).ToArray();
            var kept = new IntPtr[texts.Length + 1];
            ClientError error;
            try
            {
                for (int i = 0; i < texts.Length; i++)
                {
                    kept[i] = Utf8.Keep(texts[i]);
                }
                fixed (IntPtr* replicas = &kept[2])
                {
                    native.Token = kept[0];
                    native.Replicas = replicas;
                    _handle = Native.sb_client_create(kept[1], &native, &error);
                }
            }
            finally
            {
                Array.ForEach(kept, Marshal.FreeCoTaskMem);
            }
            if (_handle.IsInvalid)
            {
                throw ClientError.ToException(&error);
            }
        }

        public ServerInfo Info()
        {
            var call = new CallBuilder { Client = _handle, MethodName = InfoName };
            var info = new ServerInfo(new Value(call.Make(default)));
            GC.KeepAlive(this);
            return info;
        }

        /// <summary>A world's objects' names, by number. The numbers hold for one hash.</summary>
        public string[] Objects(in CallOptions options = default)
        {
            var call = new CallBuilder { Client = _handle, MethodName = ObjectsName };
            string[] names = new Value(call.Make(options))["objects"].Texts();
            GC.KeepAlive(this);
            return names;
        }

        /// <summary>Writes the calls that have begun and reads replies, without blocking.</summary>
        public void Process() => Native.sb_client_process(_handle);

        /// <summary>Blocks until every call has ended.</summary>
        public void Wait() => Native.sb_client_wait(_handle);

        /// <summary>Ends each pending call with the error "closed".</summary>
        public void Dispose() => _handle.Dispose();

        private IntPtr Make(
            Method method, void* rows, int count, IntPtr reply, in CallOptions options) =>
            new CallBuilder
            {
                Client = _handle,
                MethodName = method.Name,
                Method = method,
                Rows = rows,
                RowCount = count,
                Reply = reply,
            }.Make(options);

        private void Call<TRow, TResult>(Method<TRow, TResult> method, ReadOnlySpan<TRow> rows,
            Span<TResult> results, in CallOptions options)
            where TRow : unmanaged where TResult : unmanaged
        {
            Method.CheckRoom(rows.Length, results.Length);
            fixed (void* from = rows, to = results)
            {
                IntPtr result = Make(method, from, rows.Length, IntPtr.Zero, options);
                SlideboxException? error = method.Read(result, from, to, rows.Length);
                GC.KeepAlive(this); // The result lies in the client's memory.
                if (error != null)
                {
                    throw error;
                }
            }
        }

        private void Send<TRow, TResult>(Method<TRow, TResult> method, ReadOnlySpan<TRow> rows,
            Reply<TResult> reply, in CallOptions options)
            where TRow : unmanaged where TResult : unmanaged
        {
            IntPtr context =
                reply.Begin(method, MemoryMarshal.AsBytes(rows), rows.Length, sizeof(TResult));
            try
            {
                fixed (void* from = rows)
                {
                    Make(method, from, rows.Length, context, options);
                }
            }
            catch
            {
                reply.Abandon();
                throw;
            }
        }
    }
}
