import java.io.IOException;
import java.util.BitSet;

/**
 * A Bloom filter with a fixed hash. Copy WiltPipe.java beside it, and then:
 *
 * <pre>javac *.java && wilt audit 'pipe:java Bloom' --threat none</pre>
 */
public final class Bloom {
  private final BitSet bits = new BitSet();
  private final int probes, size;

  Bloom(long capacity, double rate) {
    probes = (int) Math.ceil(-Math.log(rate) / Math.log(2));
    double wanted = 1.45 * probes * capacity + 64;
    if (wanted > Integer.MAX_VALUE) throw new IllegalArgumentException("too large");
    size = (int) wanted;
  }

  void add(byte[] key) {
    long hash = hash(key);
    for (int i = 0; i < probes; i++) bits.set(Math.floorMod(hash = mix(hash), size));
  }

  boolean mayContain(byte[] key) {
    long hash = hash(key);
    for (int i = 0; i < probes; i++) {
      if (!bits.get(Math.floorMod(hash = mix(hash), size))) return false;
    }
    return true;
  }

  private static long hash(byte[] key) {
    long hash = mix(key.length);
    for (byte part : key) hash = mix(hash ^ part);
    return hash;
  }

  private static long mix(long x) {
    x = (x + 0x9e3779b97f4a7c15L) * 0xbf58476d1ce4e5b9L;
    x = (x ^ (x >>> 32)) * 0x94d049bb133111ebL;
    return x ^ (x >>> 29);
  }

  public static void main(String[] arguments) throws IOException {
    new WiltPipe<Bloom>() {
      protected Bloom create(long capacity, double rate, byte[] seed) { return new Bloom(capacity, rate); }
      protected boolean insert(Bloom filter, byte[] key) { filter.add(key); return true; }
      protected boolean contains(Bloom filter, byte[] key) { return filter.mayContain(key); }
    }.serve();
  }
}
