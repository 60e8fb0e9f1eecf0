#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Slidebox
{
    /// <summary>A level in this process, with the server's bits. Threads may share it.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        private static readonly RunRows MoveColliding = Native.sb_world_move_colliding;

        [ThreadStatic]
        private static ScratchHandle? _scratch;

        private World(WorldHandle handle)
        {
            Handle = handle;
            Info = new WorldInfo(Native.sb_world_describe(handle));
        }

        public WorldInfo Info { get; }

        internal WorldHandle Handle { get; }

        private static ScratchHandle Scratch
        {
            get
            {
                if (_scratch == null || _scratch.IsInvalid)
                {
                    _scratch = Native.sb_scratch_create();
                }
                return _scratch.IsInvalid
                    ? throw new SlideboxException(Status.OutOfMemory, "out of memory")
                    : _scratch;
            }
        }

        /// <summary>Opens the bytes of a file that <c>slidebox bake</c> wrote.</summary>
        public static World FromBaked(ReadOnlySpan<byte> bytes)
        {
            Error error;
            fixed (byte* first = bytes)
            {
                Status status = Native.sb_world_load_baked(
                    first, (nuint)bytes.Length, IntPtr.Zero, out WorldHandle handle, &error);
                Error.Check(status, &error);
                return new World(handle);
            }
        }

        /// <summary>Builds a world from a copy of triangles, with three indices each.</summary>
        public static World FromTriangles(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices,
            Axis up = Axis.Y, double unitsPerMetre = 1, bool leftHanded = false)
        {
            if (indices.Length % 3 != 0)
            {
                throw new ArgumentException("A triangle has three indices.", nameof(indices));
            }
            Error error;
            var options = new WorldOptions { Up = up, UnitsPerMetre = unitsPerMetre };
            options.LeftHanded = Convert.ToByte(leftHanded);
            fixed (void* firstVertex = vertices, firstIndex = indices)
            {
                var mesh = new Mesh
                {
                    Vertices = firstVertex,
                    VertexCount = (nuint)vertices.Length,
                    Indices = firstIndex,
                    TriangleCount = (nuint)(indices.Length / 3),
                };
                Status status = Native.sb_world_create(&mesh, &options, out var handle, &error);
                Error.Check(status, &error);
                return new World(handle);
            }
        }

        /// <summary>An object's number, for a pose or a filter, or null if it has none.</summary>
        public uint? FindObject(string name)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(name + "\0");
            fixed (byte* first = bytes)
            {
                uint number = Native.sb_world_find_object(Handle, first, (nuint)bytes.Length - 1);
                return number == uint.MaxValue ? null : number;
            }
        }

        /// <summary>
        /// Fills a filter's <c>Off</c> with the objects that these names or patterns, such as
        /// "door_*", stand for. Returns how many there are.
        /// </summary>
        public int MatchObjects(Span<uint> off, params string[] patterns)
        {
            uint count = 0;
            Error error;
            foreach (string pattern in patterns)
            {
                fixed (byte* text = Encoding.UTF8.GetBytes(pattern + "\0"))
                fixed (uint* first = off)
                {
                    Status status = Native.sb_world_match_objects(
                        Handle, text, first, (uint)off.Length, &count, &error);
                    Error.Check(status, &error);
                }
            }
            return (int)count;
        }

        /// <summary>The name of an object, such as a trigger's, or null past the last.</summary>
        public string? ObjectName(uint number)
        {
            IntPtr name = Native.sb_world_object_name(Handle, number);
            string? copy = name == IntPtr.Zero ? null : Utf8.Read((void*)name);
            GC.KeepAlive(this);
            return copy;
        }

        /// <summary>The names of the triangle of a contact or a hit. A body's are empty.</summary>
        public (string Object, string Material) SurfaceOf(uint triangle)
        {
            Surface surface =
                triangle == Core.NoTriangle ? default : Native.sb_world_surface(Handle, triangle);
            var names = (Utf8.Read((void*)surface.Object), Utf8.Read((void*)surface.Material));
            GC.KeepAlive(this);
            return names;
        }

        /// <summary>Moves many bodies. With <c>collide</c>, they block one another.</summary>
        public void Move(ReadOnlySpan<MoveRow> rows, Span<MoveResult> results,
            Dynamics? dynamics = null, bool collide = false)
        {
            RunRows run = collide ? MoveColliding : Methods.Move.RunBatch!;
            Status status = RunTogether(run, rows, results, dynamics);
            if (status != Status.Ok)
            {
                throw Refusal(status, InvalidRows(results.Slice(0, rows.Length)));
            }
        }

        /// <summary>Describes what a body is deepest in, as a sweep from there would.</summary>
        public HitResult OverlapHit(OverlapRow row, Dynamics? dynamics = null)
        {
            using var loan = new DynamicsLoan(this, dynamics);
            row.Filter.Dynamics = loan.Address;
            HitResult hit;
            Check(Native.sb_world_overlap_hit(Handle, &row, Scratch, &hit));
            return hit;
        }

        /// <summary>Lists the triggers that a body is in.</summary>
        public TriggerList OverlapTriggers(OverlapRow row, Dynamics? dynamics = null)
        {
            using var loan = new DynamicsLoan(this, dynamics);
            row.Filter.Dynamics = loan.Address;
            TriggerList triggers;
            Check(Native.sb_world_overlap_triggers(Handle, &row, Scratch, &triggers));
            return triggers;
        }

        /// <summary>Casts a ray, and lists the triggers that it meets before it stops.</summary>
        public HitResult Raycast(RayRow row, out TriggerList triggers, Dynamics? dynamics = null)
        {
            using var loan = new DynamicsLoan(this, dynamics);
            row.Filter.Dynamics = loan.Address;
            HitResult hit;
            TriggerList met;
            Check(Native.sb_world_raycast_triggers(Handle, &row, Scratch, &hit, &met));
            triggers = met;
            return hit;
        }

        public void Dispose() => Handle.Dispose();

        private static List<int> InvalidRows(ReadOnlySpan<MoveResult> results)
        {
            var rows = new List<int>();
            for (int i = 0; i < results.Length; i++)
            {
                if ((results[i].Flags & MoveFlags.Invalid) != 0)
                {
                    rows.Add(i);
                }
            }
            return rows;
        }

        private static SlideboxException Refusal(Status status, List<int>? badRows = null) =>
            new(status, Utf8.Read(Native.sb_scratch_error(Scratch)), badRows);

        private static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw Refusal(status);
            }
        }

        private TResult Run<TRow, TResult>(
            Method<TRow, TResult> method, TRow row, Dynamics? dynamics)
            where TRow : unmanaged, IRow where TResult : unmanaged
        {
            using var loan = new DynamicsLoan(this, dynamics);
            row.SetDynamics(loan.Address);
            TResult result = default;
            Check(method.Run(Handle, &row, Scratch, &result));
            return result;
        }

        private Status RunTogether<TRow, TResult>(
            RunRows run, ReadOnlySpan<TRow> rows, Span<TResult> results, Dynamics? dynamics)
            where TRow : unmanaged, IRow where TResult : unmanaged
        {
            Method.CheckRoom(rows.Length, results.Length);
            using var loan = new DynamicsLoan(this, dynamics);
            if (dynamics != null)
            {
                Span<TRow> copies = Method.Reuse(ref Copies<TRow>.Rows, rows.Length);
                rows.CopyTo(copies);
                foreach (ref TRow copy in copies)
                {
                    copy.SetDynamics(loan.Address);
                }
                rows = copies;
            }
            fixed (void* from = rows, to = results)
            {
                return run(Handle, from, (nuint)rows.Length, Scratch, to);
            }
        }

        private void Run<TRow, TResult>(Method<TRow, TResult> method, ReadOnlySpan<TRow> rows,
            Span<TResult> results, Dynamics? dynamics)
            where TRow : unmanaged, IRow where TResult : unmanaged
        {
            // A batch does not say which rows failed, so after a failure they are run one by one.
            RunRows? batch = method.RunBatch;
            if (batch != null && RunTogether(batch, rows, results, dynamics) == Status.Ok)
            {
                return;
            }
            Method.CheckRoom(rows.Length, results.Length);
            using var loan = new DynamicsLoan(this, dynamics);
            List<int>? badRows = null;
            SlideboxException? refusal = null;
            for (int i = 0; i < rows.Length; i++)
            {
                TRow row = rows[i];
                row.SetDynamics(loan.Address);
                TResult result = default;
                Status status = method.Run(Handle, &row, Scratch, &result);
                results[i] = result;
                if (status != Status.Ok)
                {
                    (badRows ??= new List<int>()).Add(i);
                    refusal ??= Refusal(status, badRows);
                }
            }
            if (refusal != null)
            {
                throw refusal;
            }
        }

        private static class Copies<TRow>
        {
            [ThreadStatic]
            public static TRow[]? Rows;
        }
    }
}
