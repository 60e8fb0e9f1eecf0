using System.Net;
using System.Net.Sockets;

namespace Slidebox.Tests;

/// <summary>Each public method but Dispose is a test, in tests/protocol/examples.obj.</summary>
internal sealed class Scenarios(string bakedPath, string address, string refusingAddress)
    : IDisposable
{
    private static readonly Vec3 Half = new(0.3, 0.9, 0.3);

    private readonly World _world = World.FromBaked(File.ReadAllBytes(bakedPath));
    private readonly Client _client = new(address, Patient());

    private delegate void Here<TRow, TResult>(
        ReadOnlySpan<TRow> rows, Span<TResult> results, Dynamics? dynamics);

    private delegate void There<TRow, TResult>(
        ReadOnlySpan<TRow> rows, Span<TResult> results, in CallOptions options);

    public void AGameLoopGivesTheServersBits()
    {
        using var game = new Game(_world, _client);
        var met = new HashSet<string>();
        for (int tick = 0; tick < 300; tick++)
        {
            game.Tick();
            Check.Same(game.Predicted, game.Served);
            Check.Same(game.PredictedHits, game.ServedHits);
            foreach (MoveResult moved in game.Served)
            {
                met.UnionWith(moved.Contacts.ToArray().Select(e => $"touched {e.Other.Kind}"));
                met.UnionWith(moved.Triggers.ToArray().Select(e => _world.ObjectName(e.Object)!));
                met.Add($"rode {moved.Carrier.Kind}");
                met.Add(moved.Velocity.Y > 3 ? "jumped" : "");
                Check.That(moved.Legs.Length == 2);
            }
            met.UnionWith(game.ServedHits.Select(hit => $"shot {hit.Other.Kind}"));
        }
        string[] wanted = [
            "touched Body",
            "touched Row",
            "rode Pose",
            "pond",
            "jumped",
            "shot Body",
            "shot Pose",
        ];
        Check.That(met.IsSupersetOf(wanted), $"{string.Join(", ", met)} is all that can be met");
    }

    public void AWarmTickAllocatesOnlyTheCoresTreeOfPoses()
    {
        using var game = new Game(_world, _client);
        void Play()
        {
            for (int tick = 0; tick < 300; tick++)
            {
                game.Tick();
            }
        }
        var cold = Check.Allocations(Play);
        long forPoses = game.PoseAllocations;
        var warm = Check.Allocations(Play);
        warm.Native -= game.PoseAllocations - forPoses;
        Check.That(cold.Managed > 0 && cold.Native > 0);
        Check.That(warm == (0, 0), $"{warm} bytes and calls of malloc is none");
    }

    public void EveryQueryGivesTheServersBits()
    {
        var down = new Vec3(3, -2, 1);
        using var off = new PinnedArray<uint>(1);
        off[0] = _world.FindObject("kerb")!.Value;
        var filter = new Filter { Off = off, IgnoredLayers = 2, IgnoreBody = new(RefKind.Body, 1) };
        Agree<RayRow, HitResult>(_world.Raycast, _client.Raycast,
            at => new() { Position = at, Delta = down, Filter = at.X > 0 ? filter : default });
        Agree<RayRow, bool>(_world.Sight, _client.Sight,
            at => new() { Position = at, Delta = down });
        Agree<SweepRow, HitResult>(_world.Sweep, _client.Sweep,
            at => new() { Position = at, Delta = down, HalfExtents = Half, Shape = Shape.Capsule });
        Agree<OverlapRow, bool>(_world.Overlap, _client.Overlap,
            at => new() { Position = at, HalfExtents = Half });
        Agree<GroundRow, HitResult>(_world.Ground, _client.Ground,
            at => _world.DefaultGround() with { Position = at });
        Agree<PlaceRow, HitResult>(_world.Place, _client.Place,
            at => _world.DefaultPlace() with { Position = at, HalfExtents = Half });
        Agree<SpawnRow, HitResult>(_world.Spawn, _client.Spawn,
            at => _world.DefaultSpawn() with { Seed = (ulong)(at.Y * 1e18), HalfExtents = Half });
    }

    public void LegsResizingAndBouncesGiveTheServersBits()
    {
        using var legs = new PinnedArray<Vec3>(2);
        (legs[0], legs[1]) = (new Vec3(0, -3, 0), new Vec3(9, 0, 0));
        MoveRow[] Rows(MoveRow start)
        {
            start = start with { Position = new(0, 2, 0), HalfExtents = Half };
            return [
                start with { Legs = legs, Resize = new(0.3, 0.5, 0.3) },
                start with { Mode = Mode.Bounce, Velocity = new(1, -9, 0), Dt = 0.2 },
            ];
        }
        var (here, there) = (new MoveResult[2], new MoveResult[2]);
        _world.Move(Rows(_world.DefaultMove()), here);
        _client.Move(Rows(Client.DefaultMove()), there);
        Check.Same(here, there);
        Check.That(here[0].Flags.HasFlag(MoveFlags.Resized | MoveFlags.TouchedWall));
        Check.That(here[0].Grounded && here[0].Legs[0].Position.X == 0 && here[1].Velocity.Y > 0);
        Contact ground = here[0].Contacts[here[0].Ground];
        Check.That(_world.SurfaceOf(ground.Triangle) == ("floor", "grass"));
    }

    public void NamesAndFactsAreTheServers()
    {
        ServerInfo server = _client.Info();
        Check.That(server.MovementVersion == Core.MovementVersion && server.Version != "");
        WorldInfo a = _world.Info, b = server.Worlds["é world"];
        Check.That((a.Hash, a.Triangles, a.Low, a.High) == (b.Hash, b.Triangles, b.Low, b.High));
        Check.That((a.Skin, a.Up, a.LeftHanded) == (b.Skin, b.Up, b.LeftHanded));
        Check.That(a.Layers.SequenceEqual(b.Layers) && a.Layers[1] == "fence" && a.High.X == 8);
        string[] objects = _client.Objects();
        Check.That(objects.Length == 5 && _world.ObjectName(5) == null);
        Check.That(objects.Select((name, i) => _world.FindObject(name) == i).All(same => same));
        Check.That(_world.FindObject("nothing") == null);
        var matched = new uint[4];
        Check.That(_world.MatchObjects(matched, "wall", "k*") == 2);
        Check.That((objects[matched[0]], objects[matched[1]]) == ("kerb", "wall"));
        Check.That(_world.SurfaceOf(Core.NoTriangle) == ("", ""));
    }

    public void RaysAndBodiesFindTriggersAndWhatTheyAreIn()
    {
        var ray = new RayRow { Position = new(-6, 5, -6), Delta = new(0, -9, 0) };
        Check.That(_world.Raycast(ray, out TriggerList crossed).Hit && !crossed.HasMore);
        Check.That(_world.ObjectName(crossed.Items[0].Object) == "pond");
        var body = new OverlapRow { Position = new(-6, 0.5, -6), HalfExtents = Half };
        Check.That(_world.OverlapTriggers(body).Items.Length == 1);
        Check.That(_world.SurfaceOf(_world.OverlapHit(body).Triangle).Object == "floor");
    }

    public void AWrongRowFailsAloneAndAlike()
    {
        var good = _world.DefaultMove() with { Position = new(0, 2, 0), HalfExtents = Half };
        MoveRow[] moves = [good, good with { HalfExtents = new(1, -1, 1) }, good];
        var (here, there, later) = (new MoveResult[3], new MoveResult[3], new MoveResult[3]);
        var reply = new Reply<MoveResult>();
        _client.BeginMove(moves, reply);
        _client.Wait();
        RayRow[] rays = [default, new() { Delta = new(double.NaN, 0, 0) }];
        Action[] calls = [
            () => _world.Move(moves, here),
            () => _client.Move(moves, there),
            () => reply.Read(later),
            () => _world.Sight(rays, new bool[2]),
            () => _client.Sight(rays, new bool[2]),
        ];
        foreach (Action call in calls)
        {
            Check.That(Check.Fails("bad_request", call).BadRows.SequenceEqual([1]));
        }
        Check.Same(here, there);
        Check.Same(here, later);
        Check.That(here[1].Flags == MoveFlags.Invalid && here[2].HalfExtents == Half);
        var refusal = Check.Fails("bad_request", () => _world.Move(moves[1]));
        Check.That(refusal.Message.Contains("half_ext"));
    }

    public void AWorldOfTrianglesAndWrongOnes()
    {
        Vec3[] corners = [new(-900, -900, 0), new(0, 900, 0), new(900, -900, 0)];
        using var world = World.FromTriangles(corners, [0, 1, 2], Axis.Z, unitsPerMetre: 100);
        HitResult ground = world.Ground(world.DefaultGround() with { Position = new(0, 0, 500) });
        Check.That(ground.Walkable && ground.Point == default);
        Check.That(world.DefaultMove().StepHeight == 45);
        Check.Fails("bad_level", () => World.FromTriangles(corners, [0, 1, -1]));
        Check.Fails("bad_level", () => World.FromBaked([]));
        Check.Throws<ArgumentException>(() => World.FromTriangles(corners, [0, 1]));
        using var others = new Dynamics(world);
        Check.Throws<ArgumentException>(() => _world.Sight(default, others));
        Check.Fails("bad_request", () => others.Update([default], []));
    }

    public void MisuseThrows()
    {
        Check.Throws<ArgumentException>(() => _world.Sight(new RayRow[2], new bool[1]));
        Check.Throws<ArgumentException>(() => _client.Sight(new RayRow[2], new bool[1]));
        Check.Throws<ArgumentException>(() => _client.Objects(new() { World = "é world\0 2" }));
        var reply = new Reply<bool>();
        Check.Throws<InvalidOperationException>(() => reply.Read([]));
        _client.BeginSight([], reply);
        Check.Throws<InvalidOperationException>(() => _client.BeginSight([], reply));
        _client.Dispose();
        Check.Fails("closed", () => reply.Read([]));
        Check.Throws<ObjectDisposedException>(() => _client.BeginSight([], reply));
        Check.That(!reply.IsPending && !reply.IsDone);

        var dynamics = new Dynamics(_world);
        _world.Dispose();
        // The dynamics keep their world.
        dynamics.Update([], [new() { Object = 1, Rotation = new(0, 0, 0, 1) }]);
        dynamics.Dispose();
        Check.Throws<ObjectDisposedException>(() => _world.Sight(default));
        Check.Throws<ObjectDisposedException>(() => _world.Sight(default, dynamics));
    }

    public void FailuresHaveTheirCodes()
    {
        Check.Fails("bad_address", () => _ = new Client("no port"));
        Check.Fails("unknown_world", () => _client.Objects(new() { World = "other" }));
        Check.Fails("wrong_hash", () => _client.Objects(new() { Hash = "0123456789abcdef" }));
        ClientOptions options = Patient();
        options.Token = "wrong";
        Check.Fails("unauthorized", () => new Client(address, options).Info());

        using var silent = new TcpListener(IPAddress.Loopback, 0);
        silent.Start();
        Check.Fails("timeout",
            () => new Client($"{silent.LocalEndpoint}", new() { TimeoutMs = 50 }).Info());
        options = Patient();
        options.Replicas = [address];
        Check.That(new Client(refusingAddress, options).Info().Worlds.Count == 1);
    }

    public void ThreadsShareAWorldWhileTheCollectorRuns()
    {
        var start = _world.DefaultMove() with { HalfExtents = Half, Delta = new(9, -3, 4) };
        MoveRow[] rows = Places().Select(at => start with { Position = at }).ToArray();
        var (expected, served) = (new MoveResult[rows.Length], new MoveResult[rows.Length]);
        var reply = new Reply<MoveResult>();
        _client.BeginMove(rows, reply);
        _world.Move(rows, expected);
        Parallel.For(0, 16, _ =>
        {
            GC.Collect();
            Check.Same(expected, rows.Select(row => _world.Move(row)).ToArray());
        });
        while (!reply.IsDone)
        {
            _client.Process();
        }
        reply.Read(served);
        Check.Same(expected, served);
    }

    public void Dispose()
    {
        _client.Dispose();
        _world.Dispose();
    }

    private static ClientOptions Patient() =>
        new() { TimeoutMs = 60_000, ConnectTimeoutMs = 60_000 };

    private static IEnumerable<Vec3> Places() =>
        Enumerable.Range(0, 100).Select(i => new Vec3(i % 10 - 5.1, 0.1 + i / 31.0, i % 13 - 6));

    private void Agree<TRow, TResult>(
        Here<TRow, TResult> local, There<TRow, TResult> remote, Func<Vec3, TRow> rowAt)
        where TResult : notnull
    {
        TRow[] rows = Places().Select(rowAt).ToArray();
        var (here, there) = (new TResult[rows.Length], new TResult[rows.Length]);
        BodyRow[] bodies = [new() { HalfExtents = Half * 3 }, new() { HalfExtents = Half * 4 }];
        using var dynamics = new Dynamics(_world);
        dynamics.Update(bodies, []);
        local(rows, here, dynamics);
        remote(rows, there, new CallOptions { Bodies = bodies });
        Check.Same(here, there);
        Check.That(here.Distinct().Count() > 1);
    }
}
